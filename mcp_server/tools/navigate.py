"""Navigation and the tab's history."""

from ..backend.arguments import PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class NavigateArgs(PageArgs):
    url: str


@tool(Effect.ACTION)
async def browser_navigate(context: ToolContext, args: NavigateArgs, response: Response) -> None:
    """Open a URL. Answers with a view of the page; act on the [ref=…] in it."""
    tab = await context.get_tab(for_navigation=True)
    response.add_action_outcome(await tab.navigate(args.url))


@tool(Effect.ACTION)
async def browser_navigate_back(context: ToolContext, _args: PageArgs, response: Response) -> None:
    """Go back in the tab's history."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.go_back())


@tool(Effect.ACTION)
async def browser_navigate_forward(context: ToolContext, _args: PageArgs, response: Response) -> None:
    """Go forward in the tab's history."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.go_forward())


@tool(Effect.ACTION)
async def browser_reload(context: ToolContext, _args: PageArgs, response: Response) -> None:
    """Reload the page."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.reload())
