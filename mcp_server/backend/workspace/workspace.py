"""Where a client may read and write files."""

import asyncio
import os
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from weakref import WeakSet

from cdp_engine import Download, InvalidInput
from cdp_engine.utils.file_names import create_unique_file
from cdp_engine.utils.text import quote_text, to_single_line, truncate

from ...config import Settings
from . import quota
from .atomic_write import write_atomically
from .output_directory import OUTPUT_DIRECTORY_NAME, can_hold_output_directory, create_temporary_output_directory
from .protected_paths import (
    contains_home_directory,
    is_hidden,
    is_in_git_directory,
    is_same_file,
    normalize_name,
    walk_directory,
)
from .write_log import WRITE_LOG_NAME, WriteLog

_BOOKKEEPING_NAMES = (quota.MANIFEST_NAME, WRITE_LOG_NAME)
_PARTIAL_DOWNLOAD_NAME = re.compile(r"[0-9a-f-]{36}(\.crdownload)?|\.(org\.chromium|com\.google|com\.microsoft)\..+")

type KindCheck = Callable[[bytes], bool]
"""Given an existing file's content, whether it is of the kind that the calling tool writes."""


class Workspace:
    """Named files resolve against `root`, and others go to `output_dir`. Symbolic links are followed first."""

    def __init__(
        self, root: Path, settings: Settings, other_roots: Sequence[Path] = (), *, is_implied: bool = False
    ) -> None:
        """`is_implied` means that `root` is only the working directory, and no client named it."""
        root = root.resolve()
        # Some clients start their servers in "/" or the home directory, which must not open all of the user's files.
        is_too_broad = root == root.parent or (is_implied and contains_home_directory(root))
        has_no_root = is_too_broad and not settings.allow_unrestricted_file_access
        if settings.output_dir:
            self.output_dir = settings.output_dir.resolve()
        elif not has_no_root and can_hold_output_directory(root):
            self.output_dir = (root / OUTPUT_DIRECTORY_NAME).resolve()
        else:
            self.output_dir = create_temporary_output_directory()
        self.root = self.output_dir if has_no_root else root
        self._roots = [self.root, *(other.resolve() for other in other_roots)]
        self._allowed_directories = [*self._roots, self.output_dir]
        self._output_contains_root = any(path.is_relative_to(self.output_dir) for path in (root, *self._roots[1:]))
        self._settings = settings
        self._write_log = WriteLog(self.output_dir)
        self._write_lock = threading.Lock()
        self._unregistered_paths: deque[Path] = deque()  # Worker threads append to it.
        self._registered_downloads: WeakSet[Download] = WeakSet()
        self._admitted_downloads: list[Download] = []
        self._deleted_names: list[str] = []

    def resolve(self, name: str) -> Path:
        """The path that a client's file name means, if the client may use it."""
        try:
            path = (self.root / name).resolve()
        except (OSError, ValueError, RuntimeError) as error:
            raise InvalidInput(f"{_quote_name(name)} is not a usable path.") from error
        if (
            not any(map(path.is_relative_to, self._allowed_directories))
            and not self._settings.allow_unrestricted_file_access
        ):
            raise InvalidInput(
                f"{_quote_name(name)} is outside the workspace {self.root}. Use a path inside it, "
                "or start the server with --allow-unrestricted-file-access."
            )
        if any(is_same_file(path, secret_file) for secret_file in self._settings.secret_files):
            raise InvalidInput(f"{_quote_name(name)} holds the server's secrets, so no tool may read or write it.")
        return path

    async def resolve_uploads(self, names: Iterable[str]) -> list[Path]:
        """Like `resolve`, but a page that is given a directory can read everything below it, so that is checked too."""

        def resolve_recursively(name: str) -> Path:
            path = self.resolve(name)
            for entry in walk_directory(path):
                self.resolve(str(entry))
            return path

        return [await asyncio.to_thread(resolve_recursively, name) for name in names]

    def resolve_destination(self, name: str, is_own_kind: KindCheck | None = None) -> Path:
        """Like `resolve`, for a file that `write_file` may create or replace. It changes nothing."""
        path, label = self.resolve(name), _quote_name(name)
        # Either path can be the protected one: a dot-directory may be a link, or a link may lead into one.
        equivalent_paths = (path, Path(os.path.normpath(self.root / name)))
        if any(map(is_in_git_directory, equivalent_paths)) or path.is_relative_to(os.path.realpath(self.root / ".git")):
            raise InvalidInput(f"{label} was not written: nothing is written under .git. Choose another filename.")
        if path.is_dir():
            raise InvalidInput(f"{label} is a directory. Give the name of a file.")
        if normalize_name(path.name) in _BOOKKEEPING_NAMES or path == self.output_dir / ".gitignore":
            raise InvalidInput(f"{label} was not written: that name is reserved. Choose another filename.")
        is_output = path.is_relative_to(self.output_dir) and not self._output_contains_root
        if (
            not is_own_kind
            and not is_output
            and any(is_hidden(equivalent, self._roots) for equivalent in equivalent_paths)
        ):
            raise InvalidInput(
                f"{label} was not written: outside the output directory, this tool writes no path with a name that "
                "starts with a dot. Choose another filename."
            )
        if os.path.lexists(path) and not self._is_replaceable(path, is_own_kind):
            kind_clause = " It is not of the kind that this tool writes either." if is_own_kind else ""
            raise InvalidInput(
                f"{label} was not replaced: the server did not write it, or it has changed since.{kind_clause} "
                "Choose another filename."
            )
        return path

    async def write_file(
        self,
        name: str | None,
        data: bytes | str,
        *,
        kind: str,
        suffix: str,
        is_private: bool = False,
        is_own_kind: KindCheck | None = None,
    ) -> Path:
        """Write a file atomically. Without `name`, it gets a new one from `kind`, the time and `suffix`.

        An existing file is replaced only if it is as the server wrote it, or if `is_own_kind` accepts its content.
        `is_own_kind` is for tools that are not marked read-only, and also permits dot-names, as in playwright/.auth.
        """
        content = data.encode(errors="replace") if isinstance(data, str) else data
        default_name = f"{kind}-{datetime.now(UTC):%Y-%m-%dT%H-%M-%S}{suffix}"

        def write_in_thread() -> Path:
            with self._write_lock:
                path = self.resolve_destination(name, is_own_kind) if name else None
                self._prepare_output_directory()
                path = path or create_unique_file(self.output_dir, default_name)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content, mode=0o600 if is_private else 0o666)
                self._write_log.record_write(path, content)
                if not name:
                    self._unregistered_paths.append(path)
                return path

        try:
            return await asyncio.to_thread(write_in_thread)
        except OSError as error:
            destination = _quote_name(name or str(self.output_dir))
            advice = f" Try a path in {self.output_dir}." if name else " Choose another --output-dir."
            raise InvalidInput(f"Cannot write to {destination}: {error.strerror}.{advice}") from error

    def format_path(self, path: Path) -> str:
        relative = self._settings.file_paths == "relative" and path.is_relative_to(self.root)
        return to_single_line(str(path.relative_to(self.root) if relative else path))

    def admit_download(self, download: Download) -> None:
        """Raise InvalidInput if a download that is beginning must be refused."""
        self._prepare_output_directory()
        if not self._settings.output_max_size:
            self.enforce_quota(())
            if not quota.has_room_for_download(self.output_dir, len(self._admitted_downloads)):
                directory = self.format_path(self.output_dir)
                raise InvalidInput(
                    f"it was refused, as the downloads in {directory} have reached the limit of "
                    f"{quota.DEFAULT_MAX_DOWNLOAD_SIZE} bytes or {quota.MAX_FILE_COUNT} files. Move or delete some, "
                    "or start the server with --output-max-size, past which the oldest files are deleted"
                )
        self._admitted_downloads.append(download)

    def enforce_quota(self, downloads: Iterable[Download]) -> None:
        """Register what has been written or downloaded since the last call, and apply --output-max-size."""
        new_files: dict[Path, bool] = {}
        while self._unregistered_paths:
            new_files[self._unregistered_paths.popleft()] = False
        for download in (*self._admitted_downloads, *downloads):
            path = download.path
            if path and path.parent == self.output_dir and download not in self._registered_downloads:
                self._registered_downloads.add(download)
                new_files[path] = True
        self._admitted_downloads = [download for download in self._admitted_downloads if download.state == "running"]
        if new_files:
            self._deleted_names += quota.register_files(self.output_dir, new_files, self._settings.output_max_size)

    def pop_deleted_names(self) -> list[str]:
        """The files that `enforce_quota` has deleted since the last call of this method."""
        names, self._deleted_names = self._deleted_names, []
        return names

    def _is_replaceable(self, path: Path, is_own_kind: KindCheck | None) -> bool:
        with suppress(OSError):
            if path.is_file():
                return self._write_log.is_unchanged(path) or bool(is_own_kind and is_own_kind(path.read_bytes()))
        return False

    def _prepare_output_directory(self) -> None:
        """Create it, with a .gitignore unless that would hide a user's files. A failure is left to the write."""
        with suppress(OSError):
            self.output_dir.mkdir(parents=True, exist_ok=True)
            gitignore = self.output_dir / ".gitignore"
            if not os.path.lexists(gitignore) and not self._output_holds_user_files():
                with gitignore.open("xb") as file:
                    file.write(b"*\n")

    def _output_holds_user_files(self) -> bool:
        if self._output_contains_root:
            return True
        if self.output_dir.name == OUTPUT_DIRECTORY_NAME:
            return False
        own_names = {*_BOOKKEEPING_NAMES, *quota.list_registered_names(self.output_dir)}
        names = (entry.name for entry in self.output_dir.iterdir())
        return any(name not in own_names and not _PARTIAL_DOWNLOAD_NAME.fullmatch(name) for name in names)


def _quote_name(name: str) -> str:
    return quote_text(truncate(name, 200))
