"""Clicking and hovering over an element."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import urldefrag

from ..errors import ActionError
from ..input.delivery import verify_input_delivery
from ..input.hit_target import click_element, get_click_point, move_pointer
from ..input.mouse import Button
from ..page.accessibility.document import RefreshMode
from ..page.elements.resolver import Element, Target, format_target, parse_ref
from ..page.page import Page
from ..utils.text import to_single_line
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .code_writer import CodeWriter
from .fields import Keyword


@dataclass(frozen=True, kw_only=True)
class Click(ReplayableAction, action_name="click"):
    """Click an element, with any of the modifiers Alt, Control, ControlOrMeta, Meta and Shift held."""

    target: Target
    button: Button = "left"
    double: bool = False
    modifiers: Sequence[Keyword] = ()

    async def prepare(self, context: ActionContext) -> None:
        """The rest of a large page is not fetched just before a link leaves it."""
        page, main = context.page, context.page.tree.main
        if not (main.is_partial and not main.ax_cache.is_watched and _is_link_to_other_page(page, self.target)):
            await super().prepare(context)
            return

        def reset_baseline_if_not_navigated() -> None:  # Nodes that were never fetched cannot be compared.
            if (baseline := page.change_tracker.baseline) and baseline.key == page.tree.root.key:
                page.change_tracker.reset()

        await context.refresh_tree(RefreshMode.BEFORE_NAVIGATION)
        page.stop_prefetch()
        context.cleanups.append(reset_baseline_if_not_navigated)

    async def run(self, context: ActionContext) -> None:
        page = context.page

        async def click(element: Element) -> None:
            context.record(replace(self, target=await context.get_locator(element, self.target, for_pointer=True)))
            if reason := await click_element(context.input, element, self.button, 1 + self.double, self.modifiers):
                raise ActionError(
                    f"{format_target(page, self.target)} was pressed, but got no {'double ' * self.double}click: "
                    f"{to_single_line(page.redact(reason))}. Look at the page, and click again if need be."
                )

        await retry_until_actionable(context, self.target, click)

    def to_playwright(self, writer: CodeWriter) -> None:
        method, button = "dblclick" if self.double else "click", None if self.button == "left" else self.button
        writer.add_call(writer.locate(self.target), method, button=button, modifiers=self.modifiers or None)


@dataclass(frozen=True, kw_only=True)
class Hover(ReplayableAction, action_name="hover"):
    """Move the pointer onto an element."""

    target: Target

    async def run(self, context: ActionContext) -> None:
        async def hover(element: Element) -> None:
            context.record(replace(self, target=await context.get_locator(element, self.target)))
            await move_pointer(context.input, await get_click_point(element), is_last=True)
            await verify_input_delivery(context.input)

        await retry_until_actionable(context, self.target, hover)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.locate(self.target), "hover")


def _is_link_to_other_page(page: Page, target: Target) -> bool:
    key, main = page.refs.resolve(parse_ref(target) or ""), page.tree.main
    node = main.ax_cache.nodes.get(key[1]) if isinstance(key, tuple) and key[0] == main.serial else None
    url = node.url if node and node.role == "link" else ""
    return url.startswith("http") and urldefrag(url).url != urldefrag(page.url).url
