"""Waiting for the main frame's navigations, within one deadline for each action."""

import math
from collections.abc import Awaitable, Callable

from ..errors import NavigationError
from ..utils.condition import get_loop_time
from .context_options import Timeouts
from .frame_manager import FrameManager

type WaitUntil = Callable[[Callable[[], object], float], Awaitable[bool]]
"""Waits for a predicate with a timeout in seconds, and raises as soon as the page is blocked."""

_NAVIGATION_START_TIMEOUT = 0.5
_MIN_NAVIGATION_TIMEOUT = 0.5


class NavigationWaiter:
    def __init__(
        self,
        frames: FrameManager,
        *,
        wait_until: WaitUntil,
        get_timeouts: Callable[[], Timeouts],
        redact: Callable[[str], str],
    ) -> None:
        self._frames = frames
        self._wait_until = wait_until
        self._get_timeouts = get_timeouts
        self._redact = redact
        self._deadline = math.inf
        """The event loop time at which the current action stops waiting for navigations and their settling."""

    def start_deadline(self) -> None:
        """Limit all of the action's navigations to the time that one may take to commit, load and settle."""
        timeouts = self._get_timeouts()
        self._deadline = min(self._deadline, get_loop_time() + timeouts.navigation + 2 * timeouts.settle)

    def clear_deadline(self) -> None:
        self._deadline = math.inf

    def clamp_timeout(self, timeout: float) -> float:
        """Shorten `timeout` so that it ends by the deadline."""
        return max(min(timeout, self._deadline - get_loop_time()), 0)

    async def wait_for_commit(self) -> None:
        """Wait until the main frame has no pending navigation, during which the page may answer no command."""
        main = self._frames.main
        if not await self._wait_until(lambda: main.navigation != "requested", _NAVIGATION_START_TIMEOUT):
            self._frames.abandon_navigation(main.id)
        timeout = min(self._get_timeouts().navigation, max(self._deadline - get_loop_time(), _MIN_NAVIGATION_TIMEOUT))
        if not await self._wait_until(lambda: main.navigation != "started", timeout):
            self.stop_loading()
            url = self._redact(main.navigation_url)
            raise NavigationError(f"{url} did not answer in {round(timeout, 1):g} s, so loading was stopped.")

    def stop_loading(self) -> None:
        main = self._frames.main
        main.session.send("Page.stopLoading")
        self._frames.abandon_navigation(main.id)
