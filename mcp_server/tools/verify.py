"""Locators and assertions, for writing tests."""

from typing import Annotated

from pydantic import Field

from ..backend.arguments import ControlType, ControlValue, ElementArgs, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext

NotYet = Annotated[bool, Field(description="The feature is not built yet: require failure now, and record the check")]


@tool(Effect.READ_ONLY, "testing")
async def browser_generate_locator(context: ToolContext, args: ElementArgs, response: Response) -> None:
    """A Playwright locator that matches this element alone, for use in a test."""
    tab = await context.get_tab()
    locator = await tab.locator(args.target)
    response.add_result(locator.code(context.settings.code_language))


class VerifyElementArgs(PageArgs):
    role: str
    accessible_name: str
    not_yet: NotYet = False


@tool(Effect.READ_ONLY, "testing")
async def browser_verify_element_visible(context: ToolContext, args: VerifyElementArgs, response: Response) -> None:
    """Check that an element with this role and name is visible, and record the assertion."""
    tab = await context.get_tab()
    response.add_assertion_outcome(await tab.verify_element(args.role, args.accessible_name, not_yet=args.not_yet))


class VerifyTextArgs(PageArgs):
    text: str
    not_yet: NotYet = False


@tool(Effect.READ_ONLY, "testing")
async def browser_verify_text_visible(context: ToolContext, args: VerifyTextArgs, response: Response) -> None:
    """Check that a text is visible, as whole words and numbers, and record the assertion."""
    tab = await context.get_tab()
    response.add_assertion_outcome(await tab.verify_text(args.text, not_yet=args.not_yet))


class VerifyListArgs(ElementArgs):
    items: list[str] = Field(max_length=200)


@tool(Effect.READ_ONLY, "testing")
async def browser_verify_list_visible(context: ToolContext, args: VerifyListArgs, response: Response) -> None:
    """Check that each of these texts is visible in a list or other element, and record the assertions."""
    tab = await context.get_tab()
    response.add_assertion_outcome(await tab.verify_list(args.target, args.items))


class VerifyValueArgs(ElementArgs):
    type: ControlType | None = None
    value: ControlValue


@tool(Effect.READ_ONLY, "testing")
async def browser_verify_value(context: ToolContext, args: VerifyValueArgs, response: Response) -> None:
    """Check that a control holds exactly this value, and record the assertion."""
    tab = await context.get_tab()
    response.add_assertion_outcome(await tab.verify_value(args.target, str(args.value)))
