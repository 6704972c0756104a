"""Form controls."""

from pydantic import Field

import cdp_engine

from ..backend.arguments import Args, ControlType, ControlValue, ElementArgs, PageArgs, Target
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class FormField(Args):
    element: str | None = None
    name: str | None = None
    target: Target
    type: ControlType
    value: ControlValue


class FormArgs(PageArgs):
    fields: list[FormField] = Field(min_length=1, max_length=200)


@tool(Effect.ACTION)
async def browser_fill_form(context: ToolContext, args: FormArgs, response: Response) -> None:
    """Fill several fields in one call."""
    fields = [cdp_engine.Field(item.target, item.type, str(item.value)) for item in args.fields]
    tab = await context.get_tab()
    response.add_action_outcome(await tab.fill_form(fields))


class SelectArgs(ElementArgs):
    values: list[str] = Field(description="Labels or values")


@tool(Effect.ACTION)
async def browser_select_option(context: ToolContext, args: SelectArgs, response: Response) -> None:
    """Choose options of a select, or one of a combobox."""
    tab = await context.get_tab()
    response.add_action_outcome(await tab.select(args.target, args.values))
