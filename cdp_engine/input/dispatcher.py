"""Sending one action's input, and tracking how far it has come."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto

from ..errors import PageHung, ProtocolError, TargetGone
from ..injected import api
from ..injected.call import Handle, InjectedCall
from ..page.accessibility.document import Document
from ..page.elements.resolver import Element
from ..page.isolated_world import parse_reply
from ..page.page import Page
from ..page.settle import SettleWatcher
from ..protocol import Json
from ..utils.tasks import detach_task
from .keyboard import Keyboard
from .mouse import Mouse

_OTHER_DOCUMENT_TIMEOUT = 0.5


class Phase(Enum):
    PREPARING = auto()
    """No input has been sent, so a failure has changed nothing."""
    PARTIAL_INPUT = auto()
    """Input has been sent and more is to follow. A dialog, or the tab's closing, interrupts the action."""
    INPUT_COMPLETE = auto()
    """A dialog, or the tab's closing, is now the action's result."""


class InputDispatcher:
    def __init__(self, page: Page, mouse: Mouse, keyboard: Keyboard, *, cancels_file_chooser: bool) -> None:
        """With `cancels_file_chooser`, the first input gives up a file chooser that an earlier action opened."""
        self.page, self.mouse, self.keyboard = page, mouse, keyboard
        self.phase = Phase.PREPARING
        self.settle_watcher: SettleWatcher | None = None
        self.has_cancelled_file_chooser = False
        self._earlier_file_chooser = page.dialogs.file_chooser if cancels_file_chooser else None
        self._expects_more_input = False

    @property
    def has_affected_page(self) -> bool:
        return self.settle_watcher is not None and self.phase is not Phase.PREPARING

    def arm(self) -> SettleWatcher:
        """Attribute to this action whatever the page starts from now on. Call it before writing input."""
        if not self.settle_watcher or self.phase is Phase.PREPARING:
            self.settle_watcher = SettleWatcher(self.page)
            self.settle_watcher.arm()
        return self.settle_watcher

    def resume_after_dialog(self) -> None:
        """Keep following the work of the action that opened the dialog, which `arm` would discard."""
        self.settle_watcher = SettleWatcher(self.page)
        self.mark_input_sent()

    def mark_input_sent(self, *, is_last: bool = True) -> None:
        if not self.settle_watcher:
            self.arm()
        if self._earlier_file_chooser and self.page.dialogs.file_chooser is self._earlier_file_chooser:
            self.page.dialogs.file_chooser, self.has_cancelled_file_chooser = None, True
        self.phase = Phase.INPUT_COMPLETE if is_last and not self._expects_more_input else Phase.PARTIAL_INPUT

    def mark_complete(self) -> None:
        self.phase = Phase.INPUT_COMPLETE

    def mark_incomplete(self) -> None:
        """The input so far was swallowed, or was only one part of the action."""
        if self.phase is Phase.INPUT_COMPLETE:
            self.phase = Phase.PARTIAL_INPUT

    @contextmanager
    def expect_more_input(self, is_expected: bool = True) -> Iterator[None]:
        """Input sent within the block does not complete the action."""
        previous, self._expects_more_input = self._expects_more_input, self._expects_more_input or is_expected
        try:
            yield
        finally:
            self._expects_more_input = previous

    async def wait_for_input_ack(self, commands: Sequence[asyncio.Future[Json]], *, is_last: bool = True) -> None:
        """Wait until the page has handled input `commands` that were written after `arm`."""
        page = self.page
        self.mark_input_sent(is_last=is_last)
        acks = asyncio.gather(*commands)
        detach_task(acks)
        if not await page.condition.wait_for_future(acks, lambda: page.blocking_error, page.timeouts.action):
            page.raise_if_blocked()
            await page.tree.is_responsive(page.session, 0)  # Starts a ping, so that the next call need not wait again.
            raise PageHung(f"The input was sent, but not taken in {page.timeouts.action:g} s. ")
        acks.result()

    async def press_key(self, chord: str, *, is_last: bool = True) -> None:
        await self.wait_for_input_ack(self.keyboard.press(self.keyboard.parse_chord(chord)), is_last=is_last)

    async def call_injected[Result](self, document: Document, call: InjectedCall[Result]) -> Result | None:
        """For use after input, which may make the document navigate away. The result is then None."""
        page, main_frame = self.page, self.page.frames.main
        reply = document.world.send(call)

        def is_leaving() -> object:
            is_navigating = "started" in (document.frame.navigation, main_frame.navigation)
            return page.blocking_error or not document.is_current or is_navigating

        is_done = await page.condition.wait_for_future(reply, is_leaving, page.timeouts.action)
        page.raise_if_blocked()
        if not is_done and not is_leaving():
            raise PageHung
        try:
            return parse_reply(call, reply.result()) if is_done else None
        except ProtocolError, TargetGone:
            return None

    async def call_injected_on[Result](
        self, element: Element, build_call: Callable[[Handle], InjectedCall[Result]]
    ) -> Result | None:
        """Like `call_injected`, for a function that takes the element."""
        document = element.document
        if not document.is_current:
            return None
        return await self.call_injected(document, build_call(await document.world.get_handle(element.node_id)))

    async def is_responsive(self, other_document: Document) -> bool:
        """For a document that the action does not target. A busy one must not delay it."""
        return await self.page.tree.is_responsive(other_document.session, _OTHER_DOCUMENT_TIMEOUT)

    async def remove_interceptor(self, other_document: Document) -> str:
        """Return a description of the element for which the interceptor swallowed input, if any."""
        is_responsive = await self.is_responsive(other_document)
        result = await self.call_injected(other_document, api.remove_interceptor()) if is_responsive else None
        return result["wrongTarget"] if result else ""
