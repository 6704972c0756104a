"""Typing and key presses."""

from pydantic import Field

from ..backend.arguments import ElementArgs, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class TypeArgs(ElementArgs):
    text: str
    submit: bool = Field(False, description="Then press Enter")
    slowly: bool = Field(False, description="Add to the content key by key")


@tool(Effect.ACTION)
async def browser_type(context: ToolContext, args: TypeArgs, response: Response) -> None:
    """Replace the content of a text field or editor. Dates are written 2026-07-01."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.type(args.target, args.text, slowly=args.slowly, submit=args.submit))


class PressKeyArgs(PageArgs):
    key: str = Field(description="Such as Enter, ArrowDown, a or ControlOrMeta+s")


@tool(Effect.ACTION)
async def browser_press_key(context: ToolContext, args: PressKeyArgs, response: Response) -> None:
    """Press a key or a chord where the focus is."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.press_key(args.key))


class SingleKeyArgs(PageArgs):
    key: str = Field(description="One key, such as Shift, ArrowLeft or a")


@tool(Effect.ACTION, "vision")
async def browser_keydown(context: ToolContext, args: SingleKeyArgs, response: Response) -> None:
    """Press a key and hold it. A held modifier applies to later keys and clicks."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.key_down(args.key))


@tool(Effect.ACTION, "vision")
async def browser_keyup(context: ToolContext, args: SingleKeyArgs, response: Response) -> None:
    """Release a key."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.key_up(args.key))
