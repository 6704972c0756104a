"""Waiting for the work that an action caused, directly or transitively. There are no fixed sleeps."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import ProtocolError, TargetGone
from ..injected import api
from ..utils.condition import get_loop_time
from ..utils.tasks import detach_task, spawn_background_task
from ..utils.text import to_single_line, truncate
from .accessibility.document import Document
from .downloads import Download
from .frame_manager import Frame, get_next_serial
from .page import Page

_POPUP_TIMEOUT = 1.0  # From the page's request for a popup until its target attaches.
_RENDER_BLOCKING_TYPES = ("Script", "Stylesheet")
_MAX_NAVIGATION_COUNT = 10
_MAX_PENDING_COUNT = 5
_MAX_WAITED_COUNT = 20
_CROSS_SITE_FRAME_TIMEOUT = 1.5


@dataclass
class SettleResult:
    waited: list[str] = field(default_factory=list)
    """The caused work that was awaited."""
    pending: list[str] = field(default_factory=list)
    """The caused work that is unfinished: it outlasted the timeout, or is of a kind that is not waited for."""
    notes: list[str] = field(default_factory=list)
    """The notices of the page and of the tabs that the action opened."""


class SettleWatcher:
    """Create it before the action and call `wait` after it. Always call `finish`."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._start_serial = get_next_serial()
        self._start_url = page.frames.main.url
        self._unawaited_work: dict[Document, list[str]] = {}
        self._request_cursor = page.network.log.count
        self._download_cursor = page.downloads.count
        self._initial_window_request_count = page.frames.window_request_count
        self._deadline = 0.0
        self._expects_download = False
        self._result = SettleResult()
        self._documents = page.tree.injected_documents

    @property
    def new_pages(self) -> list[Page]:
        page = self._page
        is_window_requested = page.frames.window_request_count > self._initial_window_request_count
        others = (other for other in page.context_state.pages if other.serial > self._start_serial)
        return [other for other in others if other.opener is page or (is_window_requested and other.opener is None)]

    @property
    def new_downloads(self) -> list[Download]:
        return self._page.downloads.get_after(self._download_cursor)

    def arm(self) -> None:
        """Make the documents attribute the work that they schedule from now on to the action."""
        self._page.notices.has_cancelled_action = False
        for document in self._documents:
            document.world.send(api.arm_tracking())

    def expect_download(self) -> None:
        self._expects_download = True

    async def wait(self) -> SettleResult:
        page, main = self._page, self._page.frames.main
        serial = self._start_serial
        page.navigation_waiter.start_deadline()
        self._restart_deadline()
        for _ in range(_MAX_NAVIGATION_COUNT):
            await page.wait_for_navigation()
            if main.serial > serial:
                serial = main.serial
                await self._wait_for_load(main)
                self._restart_deadline()
            if await self._wait_for_current_document():
                break
            self._result.pending.clear()
        else:
            self._result.pending.append(
                f"navigation: the page navigated {_MAX_NAVIGATION_COUNT} times without settling"
            )
        pending = list(dict.fromkeys([*self._result.pending, *await self._get_unawaited_work()]))
        self._result.pending = [self._format_label(item) for item in pending[:_MAX_PENDING_COUNT]]
        if len(pending) > _MAX_PENDING_COUNT:
            self._result.pending.append(f"{len(pending) - _MAX_PENDING_COUNT} more")
        self._result.notes = [notice for source in (page, *self.new_pages) for notice in source.notices.pop_all()]
        waited = list(dict.fromkeys(self._result.waited))[:_MAX_WAITED_COUNT]
        self._result.waited = [self._format_label(item) for item in waited]
        return self._result

    def finish(self) -> None:
        """Stop tracking. The work after an open dialog still belongs to the action, so then only interception ends."""
        self._page.navigation_waiter.clear_deadline()
        if (task := asyncio.current_task()) and task.cancelling():
            self._on_action_cancelled()
        call = api.remove_interceptor() if self._page.dialogs.current else api.disarm_tracking()
        for document in self._page.tree.documents:
            if document.world.is_ready:
                document.world.send(call, urgent=True)

    async def _wait_for_current_document(self) -> bool:
        """Wait for the work in the main frame's current document. Return False if a navigation interrupts it."""
        main = self._page.frames.main
        serial = main.serial

        def is_interrupted() -> bool:
            return bool(main.navigation) or main.serial != serial

        while not is_interrupted():
            pending = await self._wait_for_in_page_work(is_interrupted)
            if pending or not await self._wait_for_browser_work(is_interrupted) or self._result.pending:
                self._result.pending += pending
                break
        return not is_interrupted()

    def _on_action_cancelled(self) -> None:
        """Cancelling stops the wait, not the navigation, which has committed or may yet commit."""
        page, main = self._page, self._page.frames.main
        if not main.navigation and (main.serial > self._start_serial or main.url != self._start_url):
            page.notices.add_cancelled_navigation(page.url)
        else:
            page.notices.has_cancelled_action = True

    async def _get_unawaited_work(self) -> list[str]:
        """Return the caused work that is still running although the wait has ended."""
        page = self._page
        if page.frames.main.navigation:  # Every document is about to be replaced.
            return []
        new_frames = [frame for frame in page.frames if frame.parent_id and frame.serial > self._start_serial]
        cross_site_frames = [
            frame
            for frame in new_frames
            if frame.session is not page.session
            and frame.is_loaded
            and not frame.is_unreachable
            and not frame.navigation
        ]
        has_work = await asyncio.gather(*map(self._has_pending_work, cross_site_frames))
        return [
            *self._get_browser_work(),
            *(["a tab that the page requested, which has not opened"] if self._is_popup_missing() else []),
            *(label for document, labels in self._unawaited_work.items() if document.is_current for label in labels),
            *(f"frame {frame.navigation_url}" for frame in new_frames if self._is_frame_loading(frame)),
            *(
                f"scripts in frame {frame.url}"
                for frame, is_busy in zip(cross_site_frames, has_work, strict=True)
                if is_busy
            ),
        ]

    async def _has_pending_work(self, frame: Frame) -> bool:
        """Query a frame that settling does not wait for. A frame that does not reply in time counts as busy."""
        query = spawn_background_task(self._page.tree.get_frame_document(frame).world.call(api.has_pending_work()))
        # The next tree refresh reuses this responsiveness check.
        if await self._page.tree.is_responsive(frame.session, _CROSS_SITE_FRAME_TIMEOUT):
            await asyncio.wait([query], timeout=_CROSS_SITE_FRAME_TIMEOUT)
        return not query.done() or (not query.exception() and bool(query.result()))

    def _is_popup_missing(self) -> bool:
        page = self._page
        is_requested = page.frames.window_request_count > self._initial_window_request_count
        return is_requested and not (
            self.new_pages or self.new_downloads or page.closed_popup_serial > self._start_serial
        )

    def _is_frame_loading(self, frame: Frame) -> bool:
        return frame.navigation_serial > self._start_serial and (frame.navigation == "started" or not frame.is_loaded)

    def _format_label(self, text: str) -> str:
        return to_single_line(truncate(self._page.redact(text), 200))

    async def _wait_for_load(self, main: Frame) -> None:
        page, serial = self._page, main.serial
        self._result.waited.append("the page to load")
        timeout = page.navigation_waiter.clamp_timeout(page.timeouts.settle)
        if await page.wait_until(lambda: main.is_loaded or main.navigation or main.serial != serial, timeout):
            self._request_cursor = page.network.page_start  # A dynamic import does not delay the load event.
        else:
            loading = page.network.get_unfinished(page.network.page_start)
            self._result.pending += ["the page's load event", *(f"request {item.url}" for item in loading[:2])]
            self._request_cursor = page.network.log.count

    async def _wait_for_in_page_work(self, is_interrupted: Callable[[], bool]) -> list[str]:
        """Wait for callbacks, requests and animations, and return those that outlast the deadline."""
        page = self._page
        # A new frame from another site is most often an advertisement.
        new_frames = [
            frame for frame in page.frames if frame.serial > self._start_serial and frame.session is page.session
        ]
        documents = {
            *self._documents,
            *(page.tree.get_frame_document(frame) for frame in new_frames if frame.url and not frame.is_unreachable),
        }
        current_documents = [
            document for document in documents if document.is_current and not document.frame.navigation
        ]
        work = asyncio.gather(*map(self._settle_document, current_documents))
        detach_task(work)
        try:
            is_done = await page.condition.wait_for_future(
                work, lambda: page.blocking_error or is_interrupted(), self._get_remaining_time() + 1
            )
            page.raise_if_blocked()
            if is_done:
                return [label for labels in work.result() for label in labels]
            return [] if is_interrupted() else ["a script that keeps the page busy"]
        finally:
            work.cancel()

    async def _settle_document(self, document: Document) -> list[str]:
        remaining = self._get_remaining_time()
        try:
            result = await document.world.call(api.wait_for_settled(remaining * 1000), timeout=remaining + 30)
        except ProtocolError, TargetGone:  # The document was destroyed, which ended its work.
            return []
        self._result.waited += result["waited"]
        self._unawaited_work[document] = result["unawaited"]
        self._expects_download |= result["expectsDownload"]
        return result["pending"]

    async def _wait_for_browser_work(self, is_interrupted: Callable[[], bool]) -> bool:
        """Wait for work that only CDP reports. Return whether there was any, since it may have caused more."""
        page, has_waited = self._page, False
        await page.wait_until(lambda: not self._is_popup_missing(), min(_POPUP_TIMEOUT, self._get_remaining_time()))
        if self._expects_download:
            self._expects_download = False
            if not await page.wait_until(lambda: self.new_downloads or is_interrupted(), self._get_remaining_time()):
                self._result.pending.append("a download to begin")
        while not is_interrupted() and (work := self._get_browser_work()):
            has_waited = True
            self._result.waited += work
            if not await page.wait_until(
                lambda: is_interrupted() or self._get_browser_work() != work, self._get_remaining_time()
            ):
                self._result.pending += work
                break
        return has_waited

    def _get_browser_work(self) -> list[str]:
        page = self._page
        requests = [
            item for item in page.network.get_unfinished(self._request_cursor) if item.type in _RENDER_BLOCKING_TYPES
        ]
        frames = [
            frame
            for frame in page.frames
            if frame.parent_id and self._start_serial > page.frames.main.serial and self._is_frame_loading(frame)
        ]
        popups = [] if self.new_downloads else [other for other in self.new_pages if _is_popup_loading(other)]
        return [
            *(f"request {request.url}" for request in requests),
            *(f"frame {frame.navigation_url}" for frame in frames),
            *(f"tab {other.tab_id} to load" for other in popups),
            *(f"download {item.suggested_name}" for item in self.new_downloads if item.state == "running"),
        ]

    def _restart_deadline(self) -> None:
        self._deadline = get_loop_time() + self._page.navigation_waiter.clamp_timeout(self._page.timeouts.settle)

    def _get_remaining_time(self) -> float:
        return max(self._deadline - get_loop_time(), 0)


def _is_popup_loading(popup: Page) -> bool:
    main = popup.frames.main
    return not popup.blocking_error and (main.navigation == "started" or not main.url or not main.is_parsed)
