"""The state of one client that outlasts a call, and the calls that it has running."""

import asyncio
from collections.abc import Awaitable, Callable

from cdp_engine.utils.tasks import BackgroundTasks
from cdp_engine.utils.text import to_single_line

from ..config import Settings
from .browser_session import BrowserSession
from .recorder import Recorder
from .tab_reporter import TabReporter
from .tab_selection import TabSelection
from .tracer import Tracer
from .workspace import Workspace

_MAX_PENDING_NOTICE_COUNT = 10


class ClientSession:
    def __init__(self, settings: Settings, workspace: Workspace, browser_session: BrowserSession) -> None:
        self.settings = settings
        self.workspace = workspace
        self.browser_session = browser_session
        self.redact = browser_session.redact
        self.tabs = TabSelection(browser_session, self._add_notice)
        self.tab_reporter = TabReporter(browser_session, self.tabs, workspace)
        self.tracer = Tracer(workspace, self.redact)
        self.recorder = Recorder(settings, workspace, self.redact, is_tracing=lambda: self.tracer.is_active)
        self._pending_notices: list[str] = []
        self._calls = BackgroundTasks()
        browser_session.notice_listeners.append(self._add_notice)

    async def run_call[Result](self, call: Callable[[], Awaitable[Result]]) -> Result | None:
        """Return None if `suspend` or `close` cancels `call`: the SDK takes a CancelledError for the session's end.

        `call` gets its own task, since the SDK's cancellation is raised at every await, which would abort clean-up.
        """
        task = self._calls.spawn(self._run_with_cleanup(call))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
        return None if task.cancelled() else task.result()

    def enforce_output_quota(self) -> None:
        self.workspace.enforce_quota(download for tab in self.tabs.all for download in tab.downloads)

    def pop_notices(self) -> list[str]:
        """What the next response must report, whichever tool it is for."""
        notices, self._pending_notices = self._pending_notices, []
        if deleted_names := self.workspace.pop_deleted_names():
            names = to_single_line(", ".join(deleted_names))
            notices.append(f"Deleted from the output directory, to stay within --output-max-size: {names}")
        return notices

    async def suspend(self, reason: str) -> None:
        """Release the browser of a client that may not reconnect. If it does, its next response gives `reason`."""
        await self._calls.cancel()
        if not self.settings.shares_context:
            await self.browser_session.release(reason)

    async def close(self) -> None:
        await self._calls.cancel()
        try:
            await self.recorder.flush()
            await self.tracer.close()
        finally:
            self.browser_session.notice_listeners.remove(self._add_notice)
            if not self.settings.shares_context:
                await self.browser_session.release()

    def _add_notice(self, notice: str) -> None:
        self._pending_notices.append(notice)
        del self._pending_notices[:-_MAX_PENDING_NOTICE_COUNT]

    async def _run_with_cleanup[Result](self, call: Callable[[], Awaitable[Result]]) -> Result:
        tabs_with_held_input = [tab for tab in self.tabs.all if tab.has_held_input]
        with self.browser_session.idle_timer.pause():
            try:
                return await call()
            except asyncio.CancelledError:  # A batch may have stopped between browser_mouse_down and browser_mouse_up.
                for tab in self.tabs.all:
                    if tab not in tabs_with_held_input and not tab.turn.locked():
                        tab.release_input()
                self.enforce_output_quota()
                raise
