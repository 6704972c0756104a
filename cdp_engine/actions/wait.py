"""Waiting for a text, an element or a time."""

from dataclasses import dataclass, replace

from ..errors import DeadlineExceeded, ElementNotFound, InvalidInput, ProtocolError, TargetGone
from ..locators.candidates import get_text_candidates
from ..locators.model import Locator
from ..page.elements.resolver import Element, Target, enters_unread_frame, format_target, parse_ref, resolve_target
from ..page.elements.visible_text import (
    UNRENDERED_ITEMS,
    describe_unknown_content,
    find_visible_text,
    has_unread_frames,
    has_unrendered_items,
)
from ..page.page import Page
from ..utils.text import quote_text, truncate
from ..utils.text_match import build_phrase_pattern, build_visible_text_pattern, compile_phrase_pattern
from .action import ActionContext, Category, ReplayableAction
from .assertions import format_text_locator, is_current_assertion
from .code_writer import CodeWriter
from .fields import CodeHint, ConcealedText

_MAX_WAIT_SECONDS = 300
_EXPORTED_DEFAULT_SECONDS = 10
_UNREAD_FRAME = "a frame is not responding, so its content is unknown"


class _UnmetConditionError(Exception):
    """Its message completes "After N s, ..."."""


@dataclass(frozen=True, kw_only=True)
class WaitFor(ReplayableAction, action_name="wait_for"):
    """Wait for `text` to appear or `text_gone` to go (within `target`), for `target` to be visible, or for `seconds`.

    With a condition, `seconds` is the timeout.
    """

    category = Category.ASSERTION

    target: Target | None = None
    text: str = ""
    text_gone: str = ""
    seconds: float | None = None
    assertion: CodeHint[Locator | None] = None

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 <= self.seconds <= _MAX_WAIT_SECONDS:
            raise InvalidInput(f"The time must be between 0 and {_MAX_WAIT_SECONDS} seconds, got {self.seconds:g}.")
        if self.text.isspace() or self.text_gone.isspace():
            raise InvalidInput("The text to wait for must not be only spaces.")
        if self.seconds is None and not self._has_condition:
            raise InvalidInput("Give a time, a text that should appear or go, or a target.")

    @property
    def _has_condition(self) -> bool:
        return bool(self.text or self.text_gone or self.target)

    @property
    def _requires_target(self) -> bool:
        """A text has gone once the element around it has."""
        return bool(self.text or not self.text_gone)

    async def run(self, context: ActionContext) -> None:
        page = context.page
        if not self._has_condition:
            context.record(self)
            context.input.mark_complete()
            await page.sleep(self.seconds or 0)
            return
        timeout = self.seconds or page.timeouts.action + page.timeouts.settle
        locator: Locator | None = None

        async def check() -> Locator | None:
            nonlocal locator
            try:
                element = await self._resolve_target(page)
                if self.target and (self.text or not locator):  # Now, since the element may go with its text.
                    locator = await context.get_assertion_locator(element, self.target)
                return await self._check_texts(context, element, locator) if element or not self.target else None
            except ProtocolError, TargetGone:
                page.raise_if_blocked()  # Otherwise only a frame has gone.
                raise _UnmetConditionError("the page keeps changing") from None

        try:
            assertion = await context.retry(check, _UnmetConditionError, timeout)
        except _UnmetConditionError as error:
            raise DeadlineExceeded(f"After {timeout:g} s, {error}.") from None
        is_unlocated_and_gone = locator and not locator.parts and not self._requires_target
        # A ref whose element had gone before the wait leaves nothing to wait for.
        if not is_unlocated_and_gone or not context.records_locators:
            context.record(replace(self, target=locator, assertion=assertion))

    def to_playwright(self, writer: CodeWriter) -> None:
        if not self._has_condition:
            writer.add_call(writer.page, "waitForTimeout", (self.seconds or 0) * 1000)
            return
        scope, timeout = writer.locate(self.target), (self.seconds or _EXPORTED_DEFAULT_SECONDS) * 1000
        if self.text:
            is_current = is_current_assertion(self.assertion, self.target, get_text_candidates(self.text))
            subject = writer.locate(self.assertion) if is_current else format_text_locator(writer, scope, self.text)
            writer.add_assertion(subject, "toBeVisible", timeout=timeout)
        elif not self.text_gone:
            writer.add_assertion(scope, "toBeVisible", timeout=timeout)
        if text := self.text_gone:
            is_concealed = isinstance(text, ConcealedText)
            pattern = text if is_concealed else build_phrase_pattern(text, gap=r"\s*", whole_words=False)
            matches = writer.format_call(writer.format_call(scope, "getByText", pattern), "filter", visible=True)
            writer.add_assertion(matches, "toHaveCount", 0, timeout=timeout)

    async def _resolve_target(self, page: Page) -> Element | None:
        """The visible target. None if there is no target, or if it has gone and is not required."""
        if not (target := self.target):
            return None
        if await enters_unread_frame(page, target):
            raise _UnmetConditionError(_UNREAD_FRAME)
        try:
            element = await resolve_target(page, target)
        except ElementNotFound:
            if self._requires_target or not page.refs.resolve(parse_ref(target) or ""):
                raise
            return None
        if element and not await element.get_visibility_problem():
            return element
        if self._requires_target:
            raise _UnmetConditionError(f"{format_target(page, target)} is not visible")
        return None

    async def _check_texts(
        self, context: ActionContext, scope: Element | None, locator: Locator | None
    ) -> Locator | None:
        """Return the locator that finds `text`."""
        page = context.page
        if self.text_gone:
            # A spinner is often only named "Loading". The snapshot shows that name, so callers wait for it to go.
            path = scope.path if scope else (page.tree.root,)
            is_in_snapshot = path and compile_phrase_pattern(build_visible_text_pattern(self.text_gone)).search(
                path[-1].content
            )
            if is_in_snapshot or (await find_visible_text(page, self.text_gone, scope)).is_visible:
                raise _UnmetConditionError(f"{_format_text(page, self.text_gone)} is still there")
            if has_unread_frames(page, scope):
                raise _UnmetConditionError(_UNREAD_FRAME)
            if has_unrendered_items(page, scope):
                context.add_note(f"{_format_text(page, self.text_gone)} is not visible. {UNRENDERED_ITEMS}")
        if not self.text:
            return None
        search = await find_visible_text(page, self.text, scope)
        if not search.is_visible:
            unknown = describe_unknown_content(page, scope).removesuffix(".")
            raise _UnmetConditionError(
                f"{_format_text(page, self.text)} has not appeared{'.' * bool(unknown)}{unknown}"
            )
        return await search.get_locator(page, locator) if context.records_locators else None


def _format_text(page: Page, text: str) -> str:
    return quote_text(truncate(page.redact(text), 200))
