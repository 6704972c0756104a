"""Checkboxes, radio buttons and switches."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from ..errors import ActionError, InvalidInput
from ..injected import api
from ..injected.results import FieldState
from ..input.hit_target import click_element
from ..page.elements.resolver import Element, Target, format_target
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .code_writer import CodeWriter


@dataclass(frozen=True, kw_only=True)
class Check(ReplayableAction, action_name="check"):
    """Check a checkbox, radio button or switch, unless it is checked."""

    checked: ClassVar[bool] = True
    target: Target

    async def run(self, context: ActionContext) -> None:
        label, state = format_target(context.page, self.target), "checked" if self.checked else "unchecked"

        async def has_expected_state(element: Element) -> bool:
            if not (field := await context.input.call_injected_on(element, api.get_field_state)):
                return True
            field = await _add_ax_state(context, element, field)
            return field["failure"] == "gone" or (field["checked"] == self.checked and not field["isMixed"])

        async def read_back(element: Element, failure: str) -> None:
            if not await has_expected_state(element):
                raise ActionError(f"{label} {failure} {state}.")

        async def set_state(element: Element) -> None:
            field = await _add_ax_state(context, element, await element.call(api.get_field_state))
            if field["checked"] is None:
                raise ActionError(f"{label} is no checkbox, radio button or switch.")
            context.record(replace(self, target=await context.get_locator(element, self.target, for_pointer=True)))
            if field["checked"] == self.checked and not field["isMixed"] and field["failure"] != "gone":
                context.read_backs.append(partial(read_back, element, "is no longer"))
                return
            if field["type"] == "radio" and not self.checked:
                raise InvalidInput(f"{label} is a radio button, which cannot be unchecked. Check another of its group.")
            await click_element(context.input, element)
            if field["isMixed"] and not await has_expected_state(element):  # The first click only ends the mixed state.
                await click_element(context.input, element)
            read_back_click = partial(read_back, element, "was clicked, but is not")
            if not await has_expected_state(element):
                await context.settle()
                await read_back_click()
            context.read_backs.append(read_back_click)

        await retry_until_actionable(context, self.target, set_state)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.locate(self.target), self.action_name)


class Uncheck(Check, action_name="uncheck"):
    """Uncheck a checkbox or switch, unless it is unchecked."""

    checked = False


async def _add_ax_state(context: ActionContext, element: Element, field: FieldState) -> FieldState:
    """A custom element can keep its role and state in `ElementInternals`, which only the accessibility tree sees."""
    if field["checked"] is not None:
        return field
    await context.refresh_tree()
    node = element.document.ax_cache.nodes.get(element.node_id)
    if not node or node.role not in ("checkbox", "radio", "switch"):
        return field
    return field | {"type": node.role, "checked": "checked" in node.states, "isMixed": "checked=mixed" in node.states}
