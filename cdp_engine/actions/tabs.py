"""The opening and closing of tabs."""

from dataclasses import dataclass

from .action import ActionContext, Category, ReplayableAction, wait_as_recorded
from .code_writer import CodeWriter


@dataclass(frozen=True, kw_only=True)
class NewTab(ReplayableAction, action_name="new_tab"):
    """Open the step's tab in the context with index `context`. Each context has its own cookies and storage."""

    category = Category.TAB

    context: int = 0

    async def run(self, context: ActionContext) -> None:
        """The player has opened the tab, since an action runs in one."""
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        """The exporter declares the variables of the contexts."""
        new_page = writer.format_await(writer.format_call(f"context{self.context or ''}", "newPage"))
        writer.add_statement(f"{'' if writer.is_python else 'const '}{writer.page} = {new_page}")


class CloseTab(ReplayableAction, action_name="close_tab"):
    """Close the tab."""

    category = Category.TAB

    async def run(self, context: ActionContext) -> None:
        await context.page.close()
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.page, "close")


class WaitForClose(ReplayableAction, action_name="wait_for_close"):
    """Wait for a popup to close itself."""

    category = Category.TAB

    async def run(self, context: ActionContext) -> None:
        await wait_as_recorded(context.page, lambda: context.page.session.close_error, "The tab did not close")
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        is_closed = writer.format_call(writer.page, "isClosed")
        wait = writer.format_await(writer.format_call(writer.page, "waitForEvent", "close"))
        writer.lines += [f"if not {is_closed}:", f"    {wait}"] if writer.is_python else [f"if (!{is_closed}) {wait};"]
