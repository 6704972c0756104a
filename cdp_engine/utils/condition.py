"""A condition variable for state that synchronous event handlers update."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any


class Condition:
    """Code that changes the state calls `notify_all`, and every waiter evaluates its predicate again."""

    def __init__(self) -> None:
        self._waiters: set[asyncio.Future[None]] = set()

    def notify_all(self, _cause: object = None) -> None:
        for waiter in self._waiters:
            if not waiter.done():
                waiter.set_result(None)

    async def wait_for(self, predicate: Callable[[], object], timeout: float) -> bool:
        """Whether `predicate` became true within `timeout` seconds."""
        if predicate():
            return True
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not predicate():
                    waiter = asyncio.get_running_loop().create_future()
                    self._waiters.add(waiter)
                    try:
                        await waiter
                    finally:
                        self._waiters.discard(waiter)
        return bool(predicate())

    async def wait_for_future(self, future: asyncio.Future[Any], unless: Callable[[], object], timeout: float) -> bool:
        """Whether `future` finished within `timeout` seconds, and before `unless` became true."""
        future.add_done_callback(self.notify_all)
        await self.wait_for(lambda: future.done() or unless(), timeout)
        return future.done()


def get_loop_time() -> float:
    return asyncio.get_running_loop().time()
