"""The accessibility snapshot, and pointer actions on its elements."""

from typing import Literal

from pydantic import Field

from ..backend.arguments import ElementArgs, MouseButton, OptionalTarget, PageArgs, Target
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class SnapshotArgs(PageArgs):
    target: str | None = Field(None, description="Ref or selector of an element, or the ref of a fold")
    filename: str | None = Field(None, description="Save the whole snapshot to this file instead")
    depth: int | None = Field(None, ge=1)
    boxes: bool | None = Field(None, description="Add [box=x,y,width,height]")
    urls: bool = Field(False, description="Add link URLs")


@tool(Effect.READ_ONLY)
async def browser_snapshot(context: ToolContext, args: SnapshotArgs, response: Response) -> None:
    """The page's accessibility tree, with refs. Actions answer with what changed, so you seldom need this after one.
    A ref stays valid while its element exists. What does not fit is folded, as in "… 480 more rows [ref=e31]":
    pass that ref as target to open it."""
    boxes = context.settings.snapshot_boxes if args.boxes is None else args.boxes
    budget = None if args.filename else response.result_budget
    tab = await context.get_tab()
    text = await tab.snapshot(args.target, budget=budget, depth=args.depth, urls=args.urls, boxes=boxes)
    if args.filename:
        response.add_file(await context.save_file(args.filename, text + "\n", kind="snapshot", suffix=".yml"))
    else:
        response.set_snapshot(text)


class ClickArgs(ElementArgs):
    double_click: bool = False
    button: MouseButton = "left"
    modifiers: list[Literal["Alt", "Control", "ControlOrMeta", "Meta", "Shift"]] = Field([], max_length=5)


@tool(Effect.ACTION)
async def browser_click(context: ToolContext, args: ClickArgs, response: Response) -> None:
    """Click an element. Like every action, it waits for what it causes and answers with what changed."""
    tab = await context.get_tab()
    outcome = await tab.click(args.target, button=args.button, double=args.double_click, modifiers=args.modifiers)
    response.add_action_outcome(outcome)


@tool(Effect.ACTION)
async def browser_hover(context: ToolContext, args: ElementArgs, response: Response) -> None:
    """Move the pointer onto an element."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.hover(args.target))


class DragArgs(PageArgs):
    start_element: str | None = None
    start_target: Target
    end_element: str | None = None
    end_target: Target


@tool(Effect.ACTION)
async def browser_drag(context: ToolContext, args: DragArgs, response: Response) -> None:
    """Drag one element onto another."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.drag(args.start_target, args.end_target))


class ScrollArgs(PageArgs):
    target: OptionalTarget = None
    direction: Literal["up", "down", "left", "right"]
    amount: float | None = Field(None, gt=0, description="Pixels (a screenful)")


@tool(Effect.ACTION)
async def browser_scroll(context: ToolContext, args: ScrollArgs, response: Response) -> None:
    """Scroll the page or a container, and show what is then in view. For lists that load as they scroll:
    actions scroll to their element by themselves."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.scroll(args.direction, args.target, args.amount))
