"""JavaScript dialogs."""

from ..backend.arguments import PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class DialogArgs(PageArgs):
    accept: bool
    prompt_text: str | None = None


@tool(Effect.ACTION)
async def browser_handle_dialog(context: ToolContext, args: DialogArgs, response: Response) -> None:
    """Accept or dismiss the open alert, confirm or prompt."""
    blocked_tabs = [tab for tab in context.tabs.all if tab.dialog]
    # A popup's dialog can block its opener too, so the only open dialog is the one meant.
    if len(blocked_tabs) == 1 and not context.requested_tab_id:
        tab = await context.lock_tab(blocked_tabs[0])
    else:
        tab = await context.get_tab()
    response.add_action_outcome(await tab.handle_dialog(args.accept, args.prompt_text))
