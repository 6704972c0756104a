"""Several tools in one call."""

from typing import Any

from pydantic import Field

from cdp_engine import EngineError, InvalidInput

from ..backend.arguments import Args, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, NestedToolError, tool
from ..backend.tool_context import ToolContext


class BatchStep(Args):
    tool: str
    arguments: dict[str, Any] = Field({})


class BatchArgs(PageArgs):
    steps: list[BatchStep] = Field(min_length=1, max_length=100)


@tool(Effect.MUTATION)
async def browser_batch(context: ToolContext, args: BatchArgs, _response: Response) -> None:
    """Run several tools in order and answer once, such as: fill a form, click Save. Stops at the first failure.
    Use it whenever you know the next steps. For an element that is not there yet, target can be a locator such as
    getByRole('button', { name: 'Save' })."""
    bound_tools = []
    for number, step in enumerate(args.steps, 1):
        try:
            if step.tool == "browser_batch":
                raise InvalidInput("A batch cannot hold another.")
            bound_tools.append(context.bind_tool(step.tool, step.arguments))
        except InvalidInput as error:
            raise InvalidInput(f"Step {number} is wrong, so no step was run. {error}") from None
    for number, (step, run_tool) in enumerate(zip(args.steps, bound_tools, strict=True), 1):
        try:
            await run_tool()
        except EngineError as error:
            progress = "; those before it were done" if number > 1 else ""
            message = f"Step {number} of {len(args.steps)} ({step.tool}) failed{progress}. {error}"
            raise NestedToolError(message) from error
