"""Closes the clients' browsers before the process ends, whatever the transport."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cdp_engine.utils.tasks import spawn_background_task

from ..backend.client_registry import ClientRegistry
from ..config import Settings


@asynccontextmanager
async def open_client_registry(settings: Settings) -> AsyncIterator[ClientRegistry]:
    """The registry is closed when the block ends, or when a signal ends the process."""
    clients = ClientRegistry(settings)

    def close_and_exit() -> None:
        # The thread that reads standard input cannot be cancelled, so the process must exit without joining it.
        spawn_background_task(clients.close()).add_done_callback(lambda _task: os._exit(0))

    if sys.platform != "win32":
        for signal_number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(signal_number) is not signal.SIG_IGN:  # nohup ignores SIGHUP.
                asyncio.get_running_loop().add_signal_handler(signal_number, close_and_exit)
    try:
        yield clients
    finally:
        await clients.close()
