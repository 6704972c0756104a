"""Filling several fields as one action."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import EngineError, InvalidInput
from ..injected import api
from ..input.dispatcher import Phase
from ..page.accessibility.document import RefreshMode
from ..page.elements.resolver import Target, format_target, parse_ref, resolve_target
from .action import Action, ActionContext, AsyncCallback
from .check import Check, Uncheck
from .fill import Fill
from .select import Select, select_from_combobox

type FieldType = Literal["textbox", "checkbox", "radio", "combobox", "slider"]


@dataclass(frozen=True)
class Field:
    """`value` is text, an option's label, or "true" or "false"."""

    target: Target
    type: FieldType
    value: str


@dataclass(frozen=True, kw_only=True)
class FillForm(Action):
    """Fill in order, and stop at the first failure. Each field is recorded as its own step."""

    fields: Sequence[Field]

    async def run(self, context: ActionContext) -> None:
        await self._validate(context)
        read_backs: dict[str, list[AsyncCallback]] = {}
        for index, field in enumerate(self.fields):
            context.input.mark_incomplete()
            try:
                if index:  # A selection may load the next field's options.
                    await context.settle()
                    await context.refresh_tree(RefreshMode.BEFORE_ACTION)
                with context.input.expect_more_input(index < len(self.fields) - 1):
                    await _fill_field(context, field)
            except EngineError as error:
                if index and context.input.phase is not Phase.INPUT_COMPLETE:
                    error.args = (
                        f"Field {index + 1} of {len(self.fields)} failed; those before it were filled. {error}",
                    )
                raise
            read_backs[str(field.target)] = list(context.read_backs)
            context.mark_steps_completed()
        if len(self.fields) > 1:  # Filling one field may have changed an earlier one.
            context.final_checks += [check for checks in read_backs.values() for check in checks]

    async def _validate(self, context: ActionContext) -> None:
        """Refuse an invalid value or a dead ref before any field is filled."""
        for field in self.fields:
            if field.type in ("checkbox", "radio") and field.value.lower() not in ("true", "false"):
                label = format_target(context.page, field.target)
                raise InvalidInput(f'{label} is a {field.type}: give "true" or "false".')
            if parse_ref(field.target):
                await resolve_target(context.page, field.target)


async def _fill_field(context: ActionContext, field: Field) -> None:
    target, value = field.target, field.value
    if field.type in ("checkbox", "radio"):
        await (Check if value.lower() == "true" else Uncheck)(target=target).run(context)
        return
    element = await resolve_target(context.page, target)
    control = await element.call(api.get_field_state) if element else None
    is_editable = control and control["kind"] == "text" and not (control["isReadOnly"] and control["isCombobox"])
    if (control and control["kind"] == "select") or (field.type == "combobox" and not is_editable):
        await Select(target=target, values=[value]).run(context)
    elif element and control and field.type == "combobox" and control["isCombobox"] and value:
        if await select_from_combobox(context, target, element, value, by_typing=True) is not None:
            context.add_note(
                f"{format_target(context.page, target)} offered no such option, so the text was only typed."
            )
    else:
        await Fill(target=target, text=value).run(context)
