"""Selecting an option, of a native select or of the list that a combobox opens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..errors import ActionError, InvalidInput
from ..injected import api
from ..injected.results import FieldState
from ..page.elements.actionability import raise_if_not_actionable
from ..page.elements.resolver import Element, Target, format_target
from ..page.page import Page
from ..snapshot.snapshot_node import INTERACTIVE, NodeKey, SnapshotNode, walk_paths
from ..utils.text import quote_text, truncate
from ..utils.text_match import normalize_text
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .click import Click
from .code_writer import CodeWriter
from .fill import Fill

_MAX_LISTED_OPTION_COUNT = 25


@dataclass(frozen=True, kw_only=True)
class Select(ReplayableAction, action_name="select"):
    """Select options of a native select, by label or else by value. A combobox is recorded as its clicks."""

    target: Target
    values: Sequence[str]

    async def run(self, context: ActionContext) -> None:
        page, label = context.page, format_target(context.page, self.target)

        async def select_if_native(element: Element) -> tuple[Element, FieldState]:
            raise_if_not_actionable(field := await element.call(api.get_field_state))
            if field["kind"] == "select":
                await self._select_native(context, element, label)
            return element, field

        element, field = await retry_until_actionable(context, self.target, select_if_native)
        if field["kind"] == "select":
            return
        if not (field["isCombobox"] and len(self.values) == 1):
            raise ActionError(f"{label} is not a native select. Click it, then click each option.")
        is_editable = field["kind"] == "text" and not field["isReadOnly"]
        offered = await select_from_combobox(context, self.target, element, self.values[0], by_typing=is_editable)
        if offered is not None:
            listed = _format_labels(page, offered[:_MAX_LISTED_OPTION_COUNT])
            state = "holds the text" if is_editable else "was clicked"
            raise ActionError(
                f"{label} {state}, but has no single option {_format_labels(page, self.values)}. "
                f"It offers{':' * bool(offered)} {listed}."
            )

    def to_playwright(self, writer: CodeWriter) -> None:
        """By label, since a bare string could also select the option with that value."""
        locator, is_single = writer.locate(self.target), len(self.values) == 1
        if writer.is_python:
            writer.add_call(locator, "selectOption", label=self.values[0] if is_single else self.values)
        else:
            options = [{"label": label} for label in self.values]
            writer.add_call(locator, "selectOption", options[0] if is_single else options)

    async def _select_native(self, context: ActionContext, element: Element, label: str) -> None:
        page = context.page
        context.record(action := replace(self, target=await context.get_locator(element, self.target)))
        context.input.mark_input_sent()
        result = await element.call(api.select_options, list(self.values))
        if result["status"] == "missing":
            unlisted_count = result["optionCount"] - len(result["labels"])
            options = _format_labels(page, result["labels"]) + f" and {unlisted_count} more" * (unlisted_count > 0)
            raise InvalidInput(f"{label} has no option {_format_labels(page, [result['value']])}. It has: {options}.")
        if result["status"] == "disabled":
            raise ActionError(f"The option {_format_labels(page, [result['label']])} is disabled.")
        if result["status"] == "notMultiple":
            raise InvalidInput(f"{label} takes exactly one option.")
        context.recorded_actions[-1] = replace(action, values=result["labels"])
        if result["labels"] != list(self.values):
            context.add_note(f"Selected {_format_labels(page, result['labels'])}.")
        reported_labels = set(result["labels"])

        def report_change(labels: list[str] | None) -> None:
            nonlocal reported_labels
            if labels is not None and set(labels) != reported_labels:
                reported_labels = set(labels)
                context.add_note(f"The page then changed the selection of {label} to {_format_labels(page, labels)}.")

        async def read_back() -> None:
            report_change(await context.input.call_injected_on(element, api.get_selected_labels))

        report_change(result["currentLabels"])
        context.read_backs.append(read_back)


async def select_from_combobox(
    context: ActionContext, target: Target, combobox: Element, label: str, *, by_typing: bool
) -> list[str] | None:
    """Open the list and click the option. If no single option has `label`, return the labels that are offered."""
    was_open = bool(combobox.path and "expanded" in combobox.path[-1].states)
    earlier_keys = {node.key for node in _find_interactive_nodes(combobox, "option", "generic")}
    with context.input.expect_more_input():
        if by_typing:
            await Fill(target=target, text=label).run(context)
        elif not was_open:
            await Click(target=target).run(context)
        await context.settle()
        await context.refresh_tree()
    context.mark_steps_completed()
    options = await _get_options(combobox, earlier_keys)
    option = await _find_option(combobox, options, earlier_keys, label)
    if not option:
        return list(map(_get_label, options))
    click_option = Click(target=context.page.refs.get_ref(option.key))
    await click_option.run(context)
    if "selected" in option.states:  # In a multi-select list, that click deselected it.
        await context.settle()
        await context.refresh_tree()
        options = _find_interactive_nodes(combobox, "option")
        if any(node.key == option.key and "selected" not in node.states for node in options):
            await click_option.run(context)
    return None


def _find_interactive_nodes(combobox: Element, *roles: str) -> list[SnapshotNode]:
    nodes = (path[-1] for path in walk_paths((combobox.page.tree.root,), INTERACTIVE))
    return [node for node in nodes if node.role in roles and node.interactive and node.key[0] == combobox.key[0]]


async def _get_options(combobox: Element, earlier_keys: set[NodeKey]) -> list[SnapshotNode]:
    """Those in the list that the combobox controls, or else those that appeared when it opened."""
    _, node_ids = await combobox.call(api.get_controlled_options)
    controlled, options = set(node_ids), _find_interactive_nodes(combobox, "option")
    return [node for node in options if (node.key[1] in controlled if controlled else node.key not in earlier_keys)]


async def _find_option(
    combobox: Element, options: list[SnapshotNode], earlier_keys: set[NodeKey], label: str
) -> SnapshotNode | None:
    def find_only_match(nodes: Iterable[SnapshotNode]) -> SnapshotNode | None:
        matches = [node for node in nodes if _get_label(node).casefold() == normalize_text(label).casefold()]
        return matches[0] if len(matches) == 1 else None

    option = find_only_match(options)
    if option:
        element = Element(combobox.page, combobox.document, option.key[1])
        if not (await element.call(api.find_click_point, intercept=False)).get("failure"):
            return option
    # Some lists keep a few hidden options for screen readers, and render the real ones with no role.
    new_nodes = (node for node in _find_interactive_nodes(combobox, "generic") if node.key not in earlier_keys)
    return (find_only_match(new_nodes) if options else None) or option


def _get_label(option: SnapshotNode) -> str:
    return option.name or option.content


def _format_labels(page: Page, labels: Sequence[str]) -> str:
    return ", ".join(quote_text(truncate(page.redact(label), 80)) for label in labels) or "none"
