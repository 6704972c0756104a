"""Profile directories, each locked by one browser at a time."""

import itertools
import os
import shutil
import socket
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ..errors import LaunchError
from .host import get_cache_directory
from .options import BrowserOptions

_TEMPORARY_PREFIX = "cdp-engine-profile-"
# The headless shell does not lock its profile, so this file is locked. The lock ends with this process.
_LOCK_FILE = "cdp-engine.lock"
# Written once the lock is held, so that a directory that is just being set up never looks abandoned.
_MARKER_FILE = "cdp-engine.claimed"
_SINGLETON_LOCK = "SingletonLock"
_OWNER_ONLY_MODE = 0o700
_REMOVAL_RETRY_DELAYS = (0.05, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Profile:
    directory: Path
    lock: BaseFileLock
    name: str | None = None
    is_temporary: bool = False
    notice: str | None = None

    def release(self) -> None:
        """Unlock the profile, and delete it if it is temporary. Blocks, and never raises."""
        self.lock.release()
        if not self.is_temporary:
            return
        for delay in _REMOVAL_RETRY_DELAYS:  # Windows keeps files locked until the last child process has exited.
            shutil.rmtree(self.directory, ignore_errors=True)
            if not self.directory.exists():
                return
            time.sleep(delay)


def list_profiles() -> list[str]:
    """The names of the persistent profiles in the cache directory."""
    return sorted(directory.name for directory in _get_profiles_directory().glob("*") if directory.is_dir())


def acquire_profile(options: BrowserOptions) -> Profile:
    """Lock the profile that `options` select. Blocks."""
    try:
        if options.user_data_dir:
            return _acquire_directory(Path(options.user_data_dir).absolute())
        if options.profile is None:
            return _acquire_temporary()
        is_default = options.profile == options.DEFAULT_PROFILE
        if is_default if options.profile_fallback is None else options.profile_fallback:
            return _acquire_first_free(options.profile)
        return _acquire_directory(_get_profiles_directory() / options.profile, options.profile)
    except OSError as error:
        raise LaunchError(f"The profile directory cannot be used: {error}. Choose another, or run isolated.") from error


def remove_abandoned_profiles() -> None:
    """Delete the temporary profiles whose processes exited without deleting them. Blocks."""
    for marker in Path(tempfile.gettempdir()).glob(f"{_TEMPORARY_PREFIX}*/{_MARKER_FILE}"):
        with suppress(OSError, LaunchError):  # It belongs to another user, or was deleted concurrently.
            if not marker.parent.is_symlink() and (lock := _try_lock(marker.parent)):
                Profile(marker.parent, lock, is_temporary=True).release()


def _get_profiles_directory() -> Path:
    return get_cache_directory().absolute() / "profiles"


def _acquire_temporary() -> Profile:
    directory = Path(tempfile.mkdtemp(prefix=_TEMPORARY_PREFIX))
    lock = _acquire_directory(directory).lock
    (directory / _MARKER_FILE).touch()
    return Profile(directory, lock, is_temporary=True)


def _acquire_first_free(base_name: str) -> Profile:
    name, notice = base_name, None
    numbers = itertools.count(2)
    while not (lock := _try_lock(_get_profiles_directory() / name)):
        name = f"{base_name}-{next(numbers)}"
        notice = f"The default profile is in use, so this browser uses the profile {name}, which has its own logins."
    return Profile(_get_profiles_directory() / name, lock, name, notice=notice)


def _acquire_directory(directory: Path, name: str | None = None) -> Profile:
    if lock := _try_lock(directory):
        return Profile(directory, lock, name)
    raise LaunchError(
        f"The profile {name or directory} is already in use by another browser. "
        "Close that browser, choose another profile, or run isolated."
    )


def _try_lock(directory: Path) -> BaseFileLock | None:
    """Create the directory if necessary, and lock it. None means that it is in use."""
    directory.mkdir(_OWNER_ONLY_MODE, parents=True, exist_ok=True)
    if _is_open_in_chromium(directory):
        return None
    lock = FileLock(directory / _LOCK_FILE, mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    if (owner := _read_singleton_lock(directory)) and owner[0] != socket.gethostname():
        lock.release()
        raise LaunchError(
            f"The profile is locked by process {owner[1]} on another host, {owner[0]}, which can be an earlier "
            f"container. If no browser there uses the profile, delete {directory / _SINGLETON_LOCK}. "
            "A container with a fixed host name recovers from such a lock by itself."
        )
    with suppress(PermissionError):  # A mounted volume can be writable while owned by another user.
        directory.chmod(_OWNER_ONLY_MODE)
    return lock


def _is_open_in_chromium(directory: Path) -> bool:
    """Whether a browser that another program started has the directory open."""
    if sys.platform == "win32":
        try:
            (directory / "lockfile").open("r+b").close()
        except OSError as error:
            return isinstance(error, PermissionError)
        return False
    if not (owner := _read_singleton_lock(directory)):
        return False
    try:
        os.kill(owner[1], 0)
    except OSError, OverflowError:
        return False
    return owner[0] == socket.gethostname()


def _read_singleton_lock(directory: Path) -> tuple[str, int] | None:
    """The host name and process id in Chromium's own lock, a symbolic link that a killed browser leaves behind."""
    try:
        hostname, _, pid = str((directory / _SINGLETON_LOCK).readlink()).rpartition("-")
        return hostname, int(pid)
    except OSError, ValueError:
        return None
