"""Traces."""

from ..backend.arguments import Args
from ..backend.response import Response, SavedFile
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


@tool(Effect.READ_ONLY, "devtools")
async def browser_start_tracing(context: ToolContext, _args: Args, response: Response) -> None:
    """Start keeping, for each call, a screenshot, what changed, and the console and network entries."""
    context.tracer.start(context.tabs.all)
    response.add_result("Tracing has started. browser_stop_tracing saves the trace.")


class StopArgs(Args):
    filename: str | None = None


@tool(Effect.READ_ONLY, "devtools")
async def browser_stop_tracing(context: ToolContext, args: StopArgs, response: Response) -> None:
    """Stop tracing, and save the trace as one HTML file."""
    path = await context.tracer.stop(args.filename)
    response.add_file(SavedFile("trace", path, context.workspace.format_path(path)))
