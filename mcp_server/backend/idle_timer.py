"""A timer that runs only while no call does."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from cdp_engine.utils.tasks import spawn_background_task


class IdleTimer:
    def __init__(self, get_timeout: Callable[[], float | None], on_idle: Callable[[float], Awaitable[None]]) -> None:
        """`get_timeout` gives seconds, or 0 or None for never. `on_idle` receives the timeout that elapsed."""
        self._get_timeout = get_timeout
        self._on_idle = on_idle
        self._pause_count = 0
        self._timer: asyncio.TimerHandle | None = None

    @contextmanager
    def pause(self) -> Iterator[None]:
        """The timer starts from zero when the last of these blocks ends."""
        self._pause_count += 1
        self.restart()
        try:
            yield
        finally:
            self._pause_count -= 1
            self.restart()

    def restart(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._pause_count and (timeout := self._get_timeout()):
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(timeout, lambda: spawn_background_task(self._notify_if_idle(timeout)))

    async def _notify_if_idle(self, timeout: float) -> None:
        if not self._pause_count:
            await self._on_idle(timeout)
