"""The mouse by coordinates, in the CSS pixels of a viewport screenshot."""

from pydantic import Field

from ..backend.arguments import MouseButton, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class PointArgs(PageArgs):
    x: float
    y: float


class ButtonArgs(PageArgs):
    button: MouseButton = "left"


class ClickArgs(PointArgs, ButtonArgs):
    click_count: int = Field(1, ge=1, le=10)
    delay: float = Field(0, ge=0, le=30_000, description="Milliseconds to hold the button")


class DragArgs(PageArgs):
    start_x: float
    start_y: float
    end_x: float
    end_y: float


class WheelArgs(PageArgs):
    delta_x: float = 0
    delta_y: float = 0


@tool(Effect.ACTION, "vision")
async def browser_mouse_click_xy(context: ToolContext, args: ClickArgs, response: Response) -> None:
    """Click at a point of the viewport."""
    tab = await context.get_tab()
    outcome = await tab.click_at(args.x, args.y, button=args.button, count=args.click_count, hold=args.delay / 1000)
    response.add_action_outcome(outcome)


@tool(Effect.ACTION, "vision")
async def browser_mouse_move_xy(context: ToolContext, args: PointArgs, response: Response) -> None:
    """Move the pointer to a point of the viewport."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.move_mouse(args.x, args.y))


@tool(Effect.ACTION, "vision")
async def browser_mouse_drag_xy(context: ToolContext, args: DragArgs, response: Response) -> None:
    """Drag with the left button from one point to another."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.drag_between((args.start_x, args.start_y), (args.end_x, args.end_y)))


@tool(Effect.ACTION, "vision")
async def browser_mouse_down(context: ToolContext, args: ButtonArgs, response: Response) -> None:
    """Press a button where the pointer is, and hold it."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.mouse_down(args.button))


@tool(Effect.ACTION, "vision")
async def browser_mouse_up(context: ToolContext, args: ButtonArgs, response: Response) -> None:
    """Release a button where the pointer is."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.mouse_up(args.button))


@tool(Effect.ACTION, "vision")
async def browser_mouse_wheel(context: ToolContext, args: WheelArgs, response: Response) -> None:
    """Turn the wheel where the pointer is, by pixels."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.wheel(args.delta_x, args.delta_y))
