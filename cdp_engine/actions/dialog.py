"""Answering a JavaScript dialog."""

from dataclasses import dataclass, replace
from typing import ClassVar

from ..errors import ActionError
from ..page.page import Page
from .action import ActionContext, Category, ReplayableAction, wait_as_recorded
from .code_writer import CodeWriter
from .fields import Keyword


@dataclass(frozen=True, kw_only=True)
class AnswerDialog(ReplayableAction):
    category = Category.DIALOG
    accepts: ClassVar[bool]

    text: str | None = None
    type: Keyword = ""

    async def wait_until_replayable(self, page: Page) -> None:
        await wait_as_recorded(page, lambda: page.dialogs.current, "No dialog opened")
        if (dialog := page.dialogs.current) and self.type not in ("", dialog.type):
            raise ActionError(f"A {dialog} opened, where a dialog of another type was recorded.")

    async def run(self, context: ActionContext) -> None:
        dialogs = context.page.dialogs
        context.record(replace(self, type=dialogs.current.type if dialogs.current else ""))
        context.resume_after_dialog()
        await dialogs.handle_dialog(self.accepts, self.text)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_statement(self.format_listener(writer))

    def format_listener(self, writer: CodeWriter, *later_answers: AnswerDialog) -> str:
        """Code that answers the next dialogs in turn, in whichever tab they open."""
        arguments: list[str] = []
        if self.accepts and self.text is not None:
            arguments = [self.text]
        elif self.accepts and self.type == "prompt":
            arguments = [writer.format_getter("dialog", "defaultValue")]
        body: str = writer.format_call("dialog", "accept" if self.accepts else "dismiss", *arguments)
        if later_answers:
            body = f"({later_answers[0].format_listener(writer, *later_answers[1:])}, {body})"
        return writer.format_call(writer.context, "once", "dialog", writer.format_lambda("dialog", body))


class AcceptDialog(AnswerDialog, action_name="accept_dialog"):
    """Accept the dialog, which must be of `type` if that is given. A prompt gets `text`, or else its default."""

    accepts = True


class DismissDialog(AnswerDialog, action_name="dismiss_dialog"):
    """Dismiss the dialog, which must be of `type` if that is given."""

    accepts = False
