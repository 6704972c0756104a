"""Tasks that nobody awaits. None is garbage-collected while it runs, and no exception of one goes unlogged."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from typing import Any

import anyio

from ..errors import EngineError

logger = logging.getLogger(__name__)


class BackgroundTasks:
    """A set of tasks that an owner can wait for or cancel."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn[Result](self, coroutine: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        detach_task(task)
        return task

    async def join(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.join()


spawn_background_task = BackgroundTasks().spawn
"""Run a coroutine that no owner has to wait for."""


def detach_task(future: asyncio.Future[Any]) -> None:
    """Log the exception of a future whose caller may stop waiting for it."""
    future.add_done_callback(_log_exception)


async def wait_uninterrupted[Result](awaitable: Awaitable[Result]) -> Result:
    """Await `awaitable`, and defer a cancellation, whether asyncio's or anyio's, until it is done."""
    future = asyncio.ensure_future(awaitable)
    with anyio.CancelScope(shield=True):
        try:
            await asyncio.shield(future)
        except asyncio.CancelledError:
            detach_task(future)
            await asyncio.wait([future])
            raise
    return future.result()


def _log_exception(future: asyncio.Future[Any]) -> None:
    if not future.cancelled() and (error := future.exception()):
        # An EngineError is routine here: the tab closed, or a dialog opened, while the task ran.
        is_routine = isinstance(error, EngineError | asyncio.CancelledError)
        logger.log(logging.DEBUG if is_routine else logging.ERROR, "A background task failed", exc_info=error)
