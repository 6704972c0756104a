"""Scrolling the page or a container."""

from dataclasses import dataclass, replace
from typing import Literal

from ..injected import api
from ..injected.results import ScrollResult
from ..page.elements.actionability import NotActionableError
from ..page.elements.resolver import Element, Target
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .code_writer import CodeWriter

type Direction = Literal["up", "down", "left", "right"]

_EXPORTED_DEFAULT_PIXELS = 600


@dataclass(frozen=True, kw_only=True)
class Scroll(ReplayableAction, action_name="scroll"):
    """Scroll `target`, or the page's main scroller, by `amount` pixels or else by most of a screenful."""

    target: Target | None = None
    direction: Direction
    amount: float | None = None

    @property
    def _is_vertical(self) -> bool:
        return self.direction in ("up", "down")

    @property
    def _sign(self) -> int:
        return 1 if self.direction in ("down", "right") else -1

    async def run(self, context: ActionContext) -> None:
        page, target = context.page, self.target
        arguments = self._is_vertical, self._sign, self.amount
        if target is None:
            context.record(self)
            context.input.mark_input_sent()
            self._report(context, await page.tree.main.world.call(api.scroll_container(None, *arguments)), None)
            return

        async def scroll(element: Element) -> None:
            if reason := await element.get_visibility_problem():
                raise NotActionableError(reason)
            context.record(replace(self, target=await context.get_locator(element, target)))
            context.input.mark_input_sent()
            if content := page.tree.get_content_document(element.document, element.node_id):
                self._report(context, await content.world.call(api.scroll_container(None, *arguments)), element)
            else:
                is_scroller = element.path and "scrollable" in element.path[-1].states
                result = await element.call(api.scroll_container, *arguments)
                self._report(context, result, element if is_scroller else None)

        await retry_until_actionable(context, target, scroll)

    def to_playwright(self, writer: CodeWriter) -> None:
        distance = self._sign * (self.amount or _EXPORTED_DEFAULT_PIXELS)
        if self.target is not None:
            writer.add_call(writer.locate(self.target), "hover")
        writer.add_call(f"{writer.page}.mouse", "wheel", *((0, distance) if self._is_vertical else (distance, 0)))

    def _report(self, context: ActionContext, result: ScrollResult, container: Element | None) -> None:
        page, path = context.page, container.path if container else None
        page.change_tracker.set_scrolled_container(path[-1].key if path else page.tree.root.key)
        offset = f"at {result['offset']} of {result['maxOffset']} px"
        context.add_note(
            f"Scrolled {self.direction}, {offset}." if result["distance"] else f"No further {self.direction}: {offset}."
        )
