"""A log of CDP messages for debugging, enabled by the environment variable CDP_ENGINE_WIRE_LOG."""

import asyncio
import itertools
import json
import logging
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from typing import Any, BinaryIO, Literal
from weakref import WeakSet

from ..errors import InvalidInput
from ..utils.redaction import Redactor
from ..utils.tasks import wait_uninterrupted
from ..utils.text import truncate
from .message_redaction import redact_message

WIRE_LOG_VARIABLE = "CDP_ENGINE_WIRE_LOG"
MAX_LINE_LENGTH = 2000
_OWNER_ONLY_MODE = 0o600
# Without O_NONBLOCK, opening a FIFO would wait for a reader. Windows has neither flag.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_connection_numbers = itertools.count(1)

logger = logging.getLogger(__name__)


class WireLog:
    """One connection's lines: `TIME PID.CONNECTION DIRECTION JSON`. Several connections can append to one file."""

    def __init__(self, file: BinaryIO) -> None:
        self.redactors: WeakSet[Redactor] = WeakSet()
        self._file = file
        self._connection_label = f"{os.getpid()}.{next(_connection_numbers)}"
        self._writer = ThreadPoolExecutor(1, "cdp-engine-wire-log")  # One thread keeps the lines in order.
        self._is_open = True

    def log_message(self, direction: Literal["SEND", "RECV"], message: dict[str, Any]) -> None:
        if not self._is_open:
            return
        timestamp = datetime.now(UTC).isoformat(timespec="microseconds")
        try:
            payload = json.dumps(redact_message(message, list(self.redactors)), separators=(",", ":"))
        except LookupError, TypeError:  # Logging must not keep a malformed message from its session.
            payload = '"malformed message"'
        line = truncate(f"{timestamp} {self._connection_label} {direction} {payload}", MAX_LINE_LENGTH)
        self._writer.submit(self._write_line, line)

    async def close(self) -> None:
        """Write the queued lines, then close the file."""
        self._is_open = False
        closed = self._writer.submit(self._file.close)
        self._writer.shutdown(wait=False)
        await asyncio.wrap_future(closed)

    def _write_line(self, line: str) -> None:
        try:
            self._file.write(f"{line}\n".encode())
        except OSError as error:
            if self._is_open:
                logger.warning("The wire log is disabled, because it cannot be written: %s", error)
            self._is_open = False


async def open_wire_log(cleanup: AsyncExitStack) -> WireLog | None:
    """Open the file that the environment variable names, until `cleanup` unwinds. None if the variable is not set."""
    if not (path := os.environ.get(WIRE_LOG_VARIABLE)):
        return None

    def open_and_register() -> WireLog:
        wire_log = WireLog(open(path, "ab", buffering=0, opener=_open_private_file))  # noqa: SIM115
        cleanup.push_async_callback(wire_log.close)
        return wire_log

    try:
        return await wait_uninterrupted(asyncio.to_thread(open_and_register))
    except OSError as error:
        raise InvalidInput(
            f"{WIRE_LOG_VARIABLE} must name a writable regular file of the current user, and not a symbolic link. "
            f"{path} cannot be opened: {error.strerror or error}."
        ) from error


def _open_private_file(path: str, flags: int) -> int:
    descriptor = os.open(path, flags | _OPEN_FLAGS, _OWNER_ONLY_MODE)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError("it is not a regular file")
        if hasattr(os, "geteuid") and status.st_uid != os.geteuid():
            raise OSError("it belongs to another user")
        os.fchmod(descriptor, _OWNER_ONLY_MODE)  # The mode of `os.open` applies only to a new file.
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
