"""Running the caller's JavaScript in the page's main world."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from ..errors import DeadlineExceeded, EngineError, ProtocolError, ScriptError
from ..injected.scripts import build_copy_value_function
from ..protocol import Json, Session
from ..utils.text import to_single_line, truncate
from .accessibility.document import Document
from .page import Page

# Unlike returnByValue, deep serialization handles dates, maps, nodes and cycles, and calls no page function.
_RESULT_PARAMS = {
    "awaitPromise": True,
    "userGesture": True,
    "objectGroup": "evaluation",
    "serializationOptions": {"serialization": "deep", "maxDepth": 40},
}
_RESPONSIVENESS_TIMEOUT = 0.5


async def evaluate(page: Page, source: str, node: tuple[Document, int] | None = None) -> Any:
    """`source` is a function, an expression or statements. A function is called with the element `node`."""
    session = node[0].session if node else page.session
    timeout = page.timeouts.action + page.timeouts.settle
    try:
        reply = await _run_source(session, source.strip().rstrip(";"), node[1] if node else None, timeout)
        if details := reply.get("exceptionDetails"):
            exception = details.get("exception", {})
            text = str(exception.get("description") or exception.get("value", details["text"]))
            raise ScriptError(f"The script threw {to_single_line(truncate(page.redact(text), 2000))}")
        return await _deserialize_result(session, reply["result"], timeout)
    except DeadlineExceeded as error:
        is_busy = not await page.tree.is_responsive(session, _RESPONSIVENESS_TIMEOUT)
        if is_busy:
            with suppress(EngineError):
                await session.send("Runtime.terminateExecution", timeout=timeout)
        consequence = "It was stopped" if is_busy else "It may still be running"
        raise ScriptError(f"The script did not finish in {timeout:g} s. {consequence}.") from error
    except ProtocolError as error:
        raise ScriptError(f"The script gave no result: {error.reason}.") from error
    finally:
        session.send("Runtime.releaseObjectGroup", {"objectGroup": "evaluation"})


async def _run_source(session: Session, source: str, node_id: int | None, timeout: float) -> Json:
    """No wrapper variable is in the scope of `source`. The line break after it ends a trailing comment."""
    call = f"(f => typeof f === 'function' ? f({'' if node_id is None else 'this'}) : f)"
    function = f"async function () {{ return {call}(({source}\n)) }}"
    if node_id is not None:
        resolved = await session.send("DOM.resolveNode", {"backendNodeId": node_id, "objectGroup": "evaluation"})
        return await _call_function_on(session, function, resolved["object"], timeout)
    # A block evaluates to the value of its last statement, and only a function may return or await.
    for expression in (f"({function})()", f"{{{source}\n}}", f"(async () => {{{source}\n}})()"):
        reply = await session.send("Runtime.evaluate", {"expression": expression, **_RESULT_PARAMS}, timeout=timeout)
        if not _is_compile_error(reply):
            break
    return reply


def _is_compile_error(reply: Json) -> bool:
    """A compile error has no stack trace, unlike a SyntaxError that a running script throws."""
    details = reply.get("exceptionDetails", {})
    exception = details.get("exception", {})
    has_run = "stackTrace" in details or "in promise" in details.get("text", "")
    return exception.get("className") == "SyntaxError" and not has_run


def _call_function_on(session: Session, function: str, this: Json, timeout: float) -> Awaitable[Json]:
    call = {"functionDeclaration": function, "objectId": this["objectId"], **_RESULT_PARAMS}
    return session.send("Runtime.callFunctionOn", call, timeout=timeout)


async def _deserialize_result(session: Session, result: Json, timeout: float) -> Any:
    deserializer = _Deserializer()
    value = deserializer.deserialize(result["deepSerializedValue"])
    if deserializer.lacks_content:
        with suppress(ProtocolError):
            reply = await _call_function_on(session, build_copy_value_function(), result, timeout)
            if "exceptionDetails" not in reply:
                return _Deserializer().deserialize(reply["result"]["deepSerializedValue"])
    return value


class _Deserializer:
    """Converts Chromium's deep serialization to JSON types. A value with no JSON type becomes a string."""

    def __init__(self) -> None:
        self.lacks_content = False
        self._values_by_reference: dict[int, Any] = {}

    def deserialize(self, item: Json) -> Any:
        reference = item.get("weakLocalObjectReference")
        if reference is None:
            return self._deserialize_value(item["type"], item.get("value"))
        if reference not in self._values_by_reference:
            self._values_by_reference[reference] = "[circular]"
            self._values_by_reference[reference] = self._deserialize_value(item["type"], item.get("value"))
        return self._values_by_reference[reference]

    def _deserialize_value(self, value_type: str, value: Any) -> Any:
        if value_type in ("undefined", "null", "string", "number", "boolean", "bigint", "date"):
            return value
        if value is None:
            self.lacks_content |= value_type not in ("function", "symbol", "promise")
            return f"[{value_type}]"
        if value_type in ("object", "map"):
            return {
                key if isinstance(key, str) else str(self.deserialize(key)): self.deserialize(item)
                for key, item in value
            }
        if value_type == "regexp":
            return f"/{value['pattern']}/{value.get('flags', '')}"
        if value_type == "node":
            return f"<{value['localName']}>" if "localName" in value else value.get("nodeValue", "[node]")
        return [self.deserialize(item) for item in value] if isinstance(value, list) else f"[{value_type}]"
