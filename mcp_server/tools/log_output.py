"""What the console and network logs have in common."""

from collections.abc import Sequence

from pydantic import Field

from ..backend.arguments import FileName, PageArgs
from ..backend.response import Response
from ..backend.tool_context import ToolContext
from ..backend.truncation import format_log_tail


class LogArgs(PageArgs):
    all: bool = Field(False, description="Include the tab's earlier pages")
    filename: FileName = None


async def add_log(
    context: ToolContext, args: LogArgs, response: Response, lines: Sequence[str], *, dropped_count: int, kind: str
) -> None:
    """Save all `lines` to the requested file, or else add the last ones that fit the budget."""
    if args.filename:
        text = format_log_tail(lines, None, dropped_count) + "\n"
        response.add_file(await context.save_file(args.filename, text, kind=kind, suffix=".log"))
    else:
        response.add_result(format_log_tail(lines, response.result_budget, dropped_count) or "No entries.")
