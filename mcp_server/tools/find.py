"""Search in the snapshot."""

from pydantic import Field

from ..backend.arguments import FileName, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class FindArgs(PageArgs):
    text: str | None = Field(None, description="In any case")
    regex: str | None = Field(None, description='Over whole lines, such as button "Save.*" or /error/i')
    max_results: int | None = Field(None, ge=1)
    filename: FileName = None


@tool(Effect.READ_ONLY)
async def browser_find(context: ToolContext, args: FindArgs, response: Response) -> None:
    """Search the whole page, folded parts too. Gives each matching line with its ref, its link URL and its row or
    group. Much cheaper than a snapshot."""
    budget = None if args.filename else response.result_budget
    tab = await context.get_tab()
    matches = await tab.find(args.text, regex=args.regex, budget=budget, max_results=args.max_results)
    if args.filename:
        response.add_file(await context.save_file(args.filename, matches + "\n", kind="matches", suffix=".txt"))
    else:
        response.add_result(matches)
