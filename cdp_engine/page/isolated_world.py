"""Executes the calls of `injected.api` in the isolated world of one document."""

import asyncio
from typing import Any, cast

from ..errors import ProtocolError
from ..injected.call import Handle, InjectedCall, WithNodes
from ..injected.scripts import INSTALLED_API_EXPRESSION, get_isolated_world_script
from ..protocol import Json, Session
from ..protocol.codec import decode

WORLD_NAME = "cdp-engine"
_CALL_TIMEOUT = 30.0
_MAX_CACHED_HANDLE_COUNT = 64
_DISPATCH_FUNCTION = "function (name, ...args) { return this[name](...args) }"
_NODE_SERIALIZATION = {"serialization": "deep", "maxDepth": 1}


class IsolatedWorld:
    """Calls address the API object, never a context id: a later process could give that id to another page."""

    def __init__(self, session: Session, frame_id: str) -> None:
        self._session = session
        self._frame_id = frame_id
        self._object_group = f"nodes-{frame_id}"  # Frames share a session, and are read concurrently.
        self._context_id = 0
        self._api_object_id = ""
        self._handles: dict[int, Handle] = {}  # By node id, the least recently used first.

    @property
    def is_ready(self) -> bool:
        return bool(self._api_object_id)

    async def prepare(self) -> None:
        if self.is_ready:
            return
        world = await self._session.send(
            "Page.createIsolatedWorld", {"frameId": self._frame_id, "worldName": WORLD_NAME}
        )
        self._context_id = world["executionContextId"]
        api_object = await self._evaluate(INSTALLED_API_EXPRESSION)
        if "objectId" not in api_object:  # The document is older than the session.
            api_object = await self._evaluate(get_isolated_world_script())
        self._api_object_id = api_object["objectId"]

    async def call[Result](self, call: InjectedCall[Result], *, timeout: float = _CALL_TIMEOUT) -> Result:
        await self.prepare()
        return parse_reply(call, await self.send(call, timeout=timeout))

    def send(
        self, call: InjectedCall[Any], *, timeout: float = _CALL_TIMEOUT, urgent: bool = False
    ) -> asyncio.Future[Json]:
        """Write the command now, which requires `is_ready`. `parse_reply` gives its result."""
        params: Json = {
            "functionDeclaration": _DISPATCH_FUNCTION,
            "objectId": self._api_object_id,
            "arguments": [_serialize_argument(argument) for argument in (call.function_name, *call.arguments)],
            "awaitPromise": call.awaits_promise,
        }
        if call.returns_nodes:
            params |= {"serializationOptions": _NODE_SERIALIZATION, "objectGroup": self._object_group}
        else:
            params["returnByValue"] = True
        reply = self._session.send("Runtime.callFunctionOn", params, timeout=timeout, urgent=urgent)
        if call.returns_nodes:
            self._session.send("Runtime.releaseObjectGroup", {"objectGroup": self._object_group})
        return reply

    async def get_handle(self, node_id: int) -> Handle:
        """The handle is valid until `_MAX_CACHED_HANDLE_COUNT` others have been requested."""
        handle = self._handles.pop(node_id, None) or await self._resolve_node(node_id, {})
        self._handles[node_id] = handle
        if len(self._handles) > _MAX_CACHED_HANDLE_COUNT:
            evicted = self._handles.pop(next(iter(self._handles)))
            self._session.send("Runtime.releaseObject", {"objectId": evicted.object_id})
        return handle

    async def get_temporary_handles(self, node_ids: list[int]) -> list[Handle | None]:
        """The next call that returns nodes releases these handles. A node that no longer exists gives None."""

        async def resolve_if_present(node_id: int) -> Handle | None:
            try:
                return await self._resolve_node(node_id, {"objectGroup": self._object_group})
            except ProtocolError:
                return None

        await self.prepare()
        return list(await asyncio.gather(*map(resolve_if_present, node_ids)))

    async def _evaluate(self, expression: str) -> Json:
        params = {"expression": expression, "contextId": self._context_id}
        return _get_remote_object(await self._session.send("Runtime.evaluate", params))

    async def _resolve_node(self, node_id: int, extra_params: Json) -> Handle:
        await self.prepare()
        params = {"backendNodeId": node_id, "executionContextId": self._context_id, **extra_params}
        remote_object = (await self._session.send("DOM.resolveNode", params))["object"]
        if "objectId" not in remote_object:
            raise ProtocolError("DOM.resolveNode", "the node has left its document")
        return Handle(remote_object["objectId"])


def parse_reply[Result](call: InjectedCall[Result], reply: Json) -> Result:
    """Raise ProtocolError if the function threw."""
    return cast(Result, parse_node_reply(reply) if call.returns_nodes else _get_remote_object(reply).get("value"))


def parse_node_reply(reply: Json) -> WithNodes[Any]:
    """For a deeply serialized array of JSON text and then nodes, as js/utils/serialization.js builds it."""
    json_text, *nodes = _get_remote_object(reply)["deepSerializedValue"]["value"]
    return decode(json_text["value"].encode()), [node["value"]["backendNodeId"] for node in nodes]


def _serialize_argument(argument: object) -> Json:
    return {"objectId": argument.object_id} if isinstance(argument, Handle) else {"value": argument}


def _get_remote_object(reply: Json) -> Json:
    if details := reply.get("exceptionDetails"):
        raise ProtocolError("a helper script", details.get("exception", {}).get("description", details["text"]))
    remote_object: Json = reply["result"]
    return remote_object
