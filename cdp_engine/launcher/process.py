"""The browser process. Threads wait for it, because not every event loop can watch a child process."""

import asyncio
import os
import re
import subprocess
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import LaunchError, TargetGone
from ..protocol.pipe import PipeTransport
from .watchdog import start_watchdog

# Chromium expects its pipe on descriptors 3 and 4, where `subprocess` cannot put it.
_PIPE_REDIRECT_COMMAND = ("/bin/sh", "-c", 'exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null')
_LISTENING_LINE = re.compile(r"DevTools listening on (ws://\S+)")
_IGNORED_LINE = re.compile(r"dbus|DevTools listening")
_MAX_STDERR_LINE_COUNT = 12
_MAX_STDERR_LINE_LENGTH = 500
_EXIT_STATUS_TIMEOUT = 1.0


class BrowserProcess:
    """Started on construction, with a CDP pipe or a port. It inherits no standard streams."""

    def __init__(
        self, command: Sequence[str], *, use_pipe: bool, env: Mapping[str, str], temporary_directories: Sequence[Path]
    ) -> None:
        """`temporary_directories` are deleted if this process is killed."""
        self.pipe: PipeTransport | None = None
        if use_pipe:
            (child_read_fd, write_fd), (read_fd, child_write_fd) = os.pipe(), os.pipe()
            self.pipe = PipeTransport(read_fd, write_fd)
            try:
                self._child = _spawn_process(
                    [*_PIPE_REDIRECT_COMMAND, *command, "--remote-debugging-pipe"], env, child_read_fd, child_write_fd
                )
            except LaunchError:
                self.pipe.close()
                raise
            finally:
                os.close(child_read_fd)
                os.close(child_write_fd)
        else:
            self._child = _spawn_process(
                [*command, "--remote-debugging-port=0"], env, subprocess.DEVNULL, subprocess.DEVNULL
            )
        self.pid = self._child.pid
        self._watchdog = start_watchdog(self.pid, temporary_directories)
        self._stderr_lines: deque[str] = deque(maxlen=_MAX_STDERR_LINE_COUNT)
        self._websocket_url: Future[str | None] = _create_running_future()
        self._exit_code: Future[int] = _create_running_future()
        self._stderr_closed: Future[None] = _create_running_future()
        threading.Thread(target=self._drain_stderr, daemon=True).start()
        threading.Thread(target=self._wait_for_exit, daemon=True).start()

    async def wait_for_websocket_url(self) -> str | None:
        """The URL of a browser started with a port, or None if it exits first."""
        return await asyncio.wrap_future(self._websocket_url)

    async def create_exit_error(self, reason: str) -> TargetGone:
        """`reason` with the exit code and the last stderr lines. Waits briefly: both arrive after the pipe closes."""
        with suppress(TimeoutError):
            code = await asyncio.wait_for(asyncio.wrap_future(self._exit_code), _EXIT_STATUS_TIMEOUT)
            reason += f" It was killed by signal {-code}." if code < 0 else f" Its exit code was {code}."
            await asyncio.wait_for(asyncio.wrap_future(self._stderr_closed), _EXIT_STATUS_TIMEOUT)
        return TargetGone(reason, tuple(self._stderr_lines.copy()))

    async def stop(self, exit_timeout: float) -> None:
        """Give the browser `exit_timeout` seconds to exit, then kill its remaining processes."""
        exited = asyncio.wrap_future(self._exit_code)
        try:
            await asyncio.wait([exited], timeout=exit_timeout)
        finally:
            self._child.kill()
            if self.pipe:
                self.pipe.close()
        await exited

    def _wait_for_exit(self) -> None:
        code = self._child.wait()
        try:
            self._watchdog.kill()  # Immediately, before the system can reuse the browser's pid.
        finally:
            self._exit_code.set_result(code)

    def _drain_stderr(self) -> None:
        assert self._child.stderr
        with self._child.stderr as stderr:
            while raw := stderr.readline(_MAX_STDERR_LINE_LENGTH):
                line = raw.decode(errors="replace").rstrip()
                if not self._websocket_url.done() and (listening := _LISTENING_LINE.search(line)):
                    self._websocket_url.set_result(listening[1])
                if line and not _IGNORED_LINE.search(line):
                    self._stderr_lines.append(line)
        if not self._websocket_url.done():
            self._websocket_url.set_result(None)
        self._stderr_closed.set_result(None)


def _spawn_process(command: list[str], env: Mapping[str, str], stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=env, start_new_session=True
        )
    except (OSError, ValueError) as error:
        raise LaunchError(f"The browser could not be started: {error}") from error


def _create_running_future() -> Future[Any]:
    """A future that a cancelled waiter cannot cancel."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future
