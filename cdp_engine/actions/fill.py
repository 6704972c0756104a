"""Entering text. It goes only to the target field, and is read back."""

import re
from dataclasses import dataclass, replace

from ..errors import ActionError, InvalidInput
from ..injected import api
from ..injected.results import FieldState
from ..input.delivery import verify_input_delivery
from ..page.elements.actionability import NotActionableError, raise_if_not_actionable
from ..page.elements.resolver import Element, Target, format_target
from ..page.page import Page
from ..utils.credentials import is_recognizable
from ..utils.text import quote_text, truncate
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .code_writer import CodeWriter
from .fields import CodeHint, SecretName, resolve_secret, to_exported_text

_NUMBER = re.compile(r"(-?(\d+|\d*\.\d+)([eE][-+]?\d+)?)?")
_PASTE_FUNCTION = (
    "(field, text) => { const clipboardData = new DataTransfer(); clipboardData.setData('text/plain', text); "
    "field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true })); }"
)


@dataclass(frozen=True, kw_only=True)
class Fill(ReplayableAction, action_name="type"):
    """Replace a field's content with `text` or `secret`. `slowly` adds to it key by key, and `submit` presses Enter."""

    target: Target
    text: str = ""
    secret: SecretName = ""
    slowly: bool = False
    submit: bool = False
    appends: CodeHint[bool] = False
    in_editor: CodeHint[bool] = False

    async def run(self, context: ActionContext) -> None:
        async def fill(element: Element) -> None:
            raise_if_not_actionable(field := await element.call(api.get_field_state))
            if field["isReadOnly"]:
                raise_if_not_actionable(field := await element.call(api.get_focused_field_state))
            await _FieldEditor(self, context, element, field).run()

        await retry_until_actionable(context, self.target, fill)

    def to_playwright(self, writer: CodeWriter) -> None:
        locator, text = writer.locate(self.target), to_exported_text(self.text, self.secret)
        if self.slowly:
            if self.appends and not self.in_editor:  # Playwright would type at the start of the field.
                writer.add_call(locator, "press", "End")
            writer.add_call(locator, "pressSequentially", text)
        elif self.in_editor:  # `fill` would not replace a code editor's text.
            writer.add_call(locator, "press", "ControlOrMeta+a")
            if text:
                writer.add_call(locator, "evaluate", writer.format_page_function(_PASTE_FUNCTION), text)
            else:
                writer.add_call(locator, "press", "Delete")
        else:
            writer.add_call(locator, "fill", text)
        if self.submit:
            writer.add_call(locator, "press", "Enter")


class _FieldEditor:
    """One attempt of a `Fill` on its resolved field."""

    def __init__(self, action: Fill, context: ActionContext, element: Element, field: FieldState) -> None:
        self._action, self._context, self._element, self._field = action, context, element, field
        self._label = format_target(context.page, action.target)
        self._reported_value: str | None = None
        redactor = context.page.redact
        self._text, self._secret = resolve_secret(redactor, action.text, action.secret)
        if field["isPassword"] and self._text and not self._secret:
            redactor.add_password(self._text, is_public=_is_shown_on_page(context.page, self._text))
            self._secret = redactor.get_variable_name(self._text)
        if self._secret:
            redactor.add_field_name(field["name"])

    async def run(self) -> None:
        action, context, field = self._action, self._context, self._field
        self._validate()
        context.record(
            replace(
                action,
                target=await context.get_locator(self._element, action.target),
                text="" if self._secret else self._text,
                secret=self._secret,
                appends=action.slowly and bool(field["value"]),
                in_editor=field["isCodeEditor"],
            )
        )
        if self._secret and not field["isPassword"] and not is_recognizable(self._text):
            await self._element.call(api.mark_secret_value, self._text)
        with context.input.expect_more_input(action.submit):
            await (self._set_by_script() if field["kind"] == "scripted" else self._insert())
        if action.submit:
            await self._submit()
        elif not action.slowly:
            context.read_backs.append(self._report_later_change)

    def _validate(self) -> None:
        field, label, slowly = self._field, self._label, self._action.slowly
        if field["kind"] not in ("text", "scripted"):
            advice = "Select an option instead" if field["kind"] == "select" else "Click it, and press keys if need be"
            raise ActionError(f"{label} is not a text field. {advice}.")
        if field["isReadOnly"]:
            raise ActionError(f"{label} is read-only, so it was left as it is.")
        if field["type"] == "number" and not slowly and not _NUMBER.fullmatch(self._text):
            raise InvalidInput(f"{label} takes a number, such as 12 or 0.5, so it was left as it is.")
        code_units = self._text.encode("utf-16-le", "replace")
        if not slowly and 0 <= field["maxLength"] < len(code_units) // 2:
            truncated = code_units[: 2 * field["maxLength"]].decode("utf-16-le", "ignore")
            raise InvalidInput(
                f"{label} takes {field['maxLength']} characters and would keep only {self._format_value(truncated)}, "
                "so it was left as it is." + " To fill a row of boxes, type slowly." * (field["maxLength"] == 1)
            )

    async def _set_by_script(self) -> None:
        self._context.input.mark_input_sent()
        result = await self._element.call(api.set_input_value, self._text.strip())
        if result["isRejected"]:
            nearest = f" The nearest that it takes is {result['nearestValue']}." if result["nearestValue"] else ""
            raise InvalidInput(
                f"{self._label} does not take {self._format_value(self._text)}. Give {self._field['format']}.{nearest}"
            )

    async def _insert(self) -> None:
        page, dispatcher, element = self._context.page, self._context.input, self._element
        other_documents = [document for document in page.tree.injected_documents if document is not element.document]
        for document in other_documents:  # Before an awaited call, since input can overtake an unawaited one.
            document.world.send(api.block_text())
        if focused_element := await element.call(api.focus_field, replace=not self._action.slowly):
            raise NotActionableError("unfocused", focused_element)
        if self._field["isContentEditable"]:  # An editor learns of the selection in a task, which input could overtake.
            await element.document.world.call(api.wait_for_task())
        await self._send_text()
        result = await dispatcher.call_injected(element.document, api.remove_interceptor())
        if result:
            wrong_target = result["wrongTarget"]
            if wrong_target and not result["wasReceived"]:
                raise NotActionableError("missed", wrong_target)
            for document in other_documents if self._action.slowly else ():
                wrong_target = wrong_target or await dispatcher.remove_interceptor(document)
            if wrong_target:
                receiver = quote_text(page.redact(wrong_target))
                raise ActionError(f"{self._label} lost the focus to {receiver}, so the rest of the text was held back.")
            if not result["wasReceived"]:
                await verify_input_delivery(dispatcher)
        await self._read_back(was_accepted=bool(result and result["hasRetainedText"]))

    async def _send_text(self) -> None:
        dispatcher, keyboard, text = self._context.input, self._context.input.keyboard, self._text
        if self._action.slowly:
            text = text.replace("\r\n", "\n")
            for count, character in enumerate(text, 1):
                await dispatcher.wait_for_input_ack(keyboard.type(character), is_last=count == len(text))
            return
        if self._field["isCodeEditor"]:
            await dispatcher.press_key("ControlOrMeta+a", is_last=False)
        if not text:
            await dispatcher.press_key("Delete")
        elif self._field["isCodeEditor"]:
            dispatcher.mark_input_sent()
            await self._element.call(api.paste_text, text)
        else:
            await dispatcher.wait_for_input_ack(keyboard.insert(text))

    async def _read_back(self, *, was_accepted: bool) -> None:
        value = await self._read_value()
        if not self._matches_text(value):
            await self._context.settle()  # Some frameworks restore the value a moment later.
            value = await self._read_value()
        if value is None or self._matches_text(value):
            return
        # An unchanged field may have held this text already, or have turned it into a tag.
        is_reformatted = not self._action.slowly and _get_alphanumerics(value) == _get_alphanumerics(self._text) != ""
        if value == self._field["value"] and not is_reformatted and not was_accepted:
            raise ActionError(f"{self._label} did not keep the text. It still holds {self._format_value(value)}.")
        self._reported_value = value
        self._context.add_note(f"{self._label} changed the text, and now holds {self._format_value(value)}.")

    async def _report_later_change(self) -> None:
        value = await self._read_value()
        if value is None or value == self._reported_value or self._matches_text(value):
            return
        if _get_alphanumerics(value) != _get_alphanumerics(self._text):
            self._reported_value = value
            self._context.add_note(f"The page then changed {self._label} to {self._format_value(value)}.")

    async def _read_value(self) -> str | None:
        return await self._context.input.call_injected_on(self._element, api.get_field_value)

    def _matches_text(self, value: str | None) -> bool:
        if value is None:  # The field has gone, as when the last character submits it.
            return True
        field, slowly, text = self._field, self._action.slowly, self._text.replace("\r\n", "\n")
        if field["isCodeEditor"] and not slowly:  # Of a long text it renders only the end, where the caret is.
            rendered, expected = _get_nonblank_lines(value), _get_nonblank_lines(text)
            return rendered == expected or (rendered == expected[-len(rendered) :] and value != field["value"])
        if field["isContentEditable"] or field["isCodeEditor"]:  # An editor stores white space in its own way.
            value, text = "".join(value.replace("\u200b", "").split()), "".join(text.split())
        if slowly:  # Enter may have submitted the earlier lines.
            return text.rpartition("\n")[2] in value and (value != field["value"] or "\n" in self._text or not text)
        return value == text

    async def _submit(self) -> None:
        dispatcher, element = self._context.input, self._element
        if not element.document.is_current or element.document.frame.navigation:
            raise ActionError(f"{self._label} got the text, but the page then left, so Enter was not pressed.")
        if await self._read_value() is not None:
            await element.call(api.intercept_text)
        await dispatcher.press_key("Enter")
        result = await dispatcher.call_injected(element.document, api.remove_interceptor())
        if result and not result["wasReceived"]:
            if result["wrongTarget"]:
                raise ActionError(f"{self._label} got the text, but then lost the focus, so Enter was held back.")
            await verify_input_delivery(dispatcher)

    def _format_value(self, value: str) -> str:
        if (self._secret or self._field["isPassword"]) and value:
            return "a hidden value"
        return quote_text(truncate(self._context.page.redact(value), 300))


def _get_nonblank_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _get_alphanumerics(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _is_shown_on_page(page: Page, password: str) -> bool:
    """Hiding a password that is also ordinary text of the page would garble the page, and give the password away."""
    return password in page.url or password in page.tree.root.content
