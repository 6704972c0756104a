"""Kills the browser's processes when this process exits, even by SIGKILL."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

# `read` returns when this process exits. The browser's pipe closes too, and the sleep lets it save its profile.
_WATCHDOG_SCRIPT = 'read -r _; sleep 2; kill -s KILL -- "-$1"; shift; rm -rf -- "$@"'

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x0101


class ProcessWatchdog(Protocol):
    def kill(self) -> None:
        """Kill the browser's remaining processes. Blocks."""


def start_watchdog(pid: int, temporary_directories: Sequence[Path]) -> ProcessWatchdog:
    if sys.platform == "win32":
        return WindowsJob(pid, ctypes.WinDLL("kernel32"))
    return ShellWatchdog(pid, temporary_directories)


class ShellWatchdog:
    """A sleeping shell that outlives this process just long enough to kill the browser's process group."""

    def __init__(self, process_group_id: int, temporary_directories: Sequence[Path]) -> None:
        self._process_group_id = process_group_id
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG_SCRIPT, "cdp-engine-watchdog", str(process_group_id), *temporary_directories],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.pathsep.join((os.defpath, os.environ.get("PATH", "")))},
            start_new_session=True,
        )

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS raises PermissionError for a group of zombies.
            os.killpg(self._process_group_id, signal.SIGKILL)
        self._shell.kill()
        self._shell.communicate()


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the members that stay zero grouped."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("active_process_limit", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("classes", ctypes.c_uint32 * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits", ctypes.c_size_t * 4),
    )


class WindowsJob:
    """A job object. Windows kills its processes when the last handle closes, as it does when this process exits."""

    def __init__(self, pid: int, kernel32: Any) -> None:
        self._kernel32 = kernel32
        kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = ctypes.c_void_p
        self._job = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))
        limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
        kernel32.SetInformationJobObject(
            self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.pointer(limits), ctypes.sizeof(limits)
        )
        process = ctypes.c_void_p(kernel32.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel32.AssignProcessToJobObject(self._job, process)
        kernel32.CloseHandle(process)

    def kill(self) -> None:
        self._kernel32.CloseHandle(self._job)
