"""Explicit waits."""

from pydantic import Field

from ..backend.arguments import OptionalTarget, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class WaitArgs(PageArgs):
    time: float | None = Field(None, description="Seconds to wait; with a condition, the limit (10)")
    text: str | None = None
    text_gone: str | None = None
    target: OptionalTarget = None


@tool(Effect.READ_ONLY)
async def browser_wait_for(context: ToolContext, args: WaitArgs, response: Response) -> None:
    """Wait for text to appear or go (within target), for target to be visible, or for a time.
    Only for slow work: every action already waits for what it causes."""
    response.include_changes()  # Also after a timeout, although the tool is read-only.
    tab = await context.get_tab()
    response.add_action_outcome(
        await tab.wait_for(args.text, text_gone=args.text_gone, target=args.target, seconds=args.time)
    )
