"""Progress notifications during a long call, on which clients restart their request timeout."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from mcp import types

from cdp_engine.utils.tasks import spawn_background_task

_INTERVAL_SECONDS = 3

logger = logging.getLogger(__name__)

type ProgressSender = Callable[[types.ProgressNotification], Awaitable[None]]


@contextmanager
def report_progress(token: types.ProgressToken | None, send: ProgressSender) -> Iterator[None]:
    """Notify at intervals until the block ends. A request without a `token` has asked for no notifications."""
    task = None if token is None else spawn_background_task(_send_periodically(token, send))
    try:
        yield
    finally:
        if task:
            task.cancel()


async def _send_periodically(token: types.ProgressToken, send: ProgressSender) -> None:
    try:
        for seconds in itertools.count(_INTERVAL_SECONDS, _INTERVAL_SECONDS):
            await asyncio.sleep(_INTERVAL_SECONDS)
            params = types.ProgressNotificationParams(
                progress_token=token, progress=seconds, message=f"Running for {seconds} s"
            )
            await send(types.ProgressNotification(params=params))
    except Exception:  # The call itself must go on.
        logger.warning("A progress notification could not be sent.", exc_info=True)
