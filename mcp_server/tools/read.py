"""The page as Markdown."""

from pydantic import Field

from cdp_engine.utils.pagination import paginate_text

from ..backend.arguments import OptionalTarget, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class ReadArgs(PageArgs):
    target: OptionalTarget = None
    offset: int = Field(0, ge=0, description="Where the previous part said to go on")


@tool(Effect.READ_ONLY)
async def browser_read(context: ToolContext, args: ReadArgs, response: Response) -> None:
    """The page or an element as Markdown, without refs: for articles and tables."""
    tab = await context.get_tab()
    response.add_result(paginate_text(await tab.markdown(args.target), args.offset, response.result_budget))
