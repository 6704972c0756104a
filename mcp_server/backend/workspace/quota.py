"""The output directory's size limit. Only files that the server created and named itself are counted or deleted."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

DEFAULT_MAX_DOWNLOAD_SIZE = 500_000_000
MAX_FILE_COUNT = 5000

# On disk, so that the limit also holds across restarts and among servers that share the directory.
MANIFEST_NAME = ".cdp-engine-files"

_GENERATED_NAME = re.compile(r"[a-z-]+-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(-\d+)?\.[a-z.]+")


class _ManifestEntry(NamedTuple):
    name: str
    size: int
    modified_ns: int
    is_download: bool

    @classmethod
    def from_path(cls, path: Path, is_download: bool) -> Self:
        status = path.lstat()
        return cls(path.name, status.st_size, status.st_mtime_ns, is_download)

    def to_line(self) -> str:
        return json.dumps(self) + "\n"


def register_files(directory: Path, new_files: Mapping[Path, bool], max_size: int | None) -> list[str]:
    """Add `new_files`, which maps each path to whether it is a download, to the manifest.

    With a `max_size` in bytes, the oldest files are deleted until all fit. Returns their names.
    """
    manifest_path = directory / MANIFEST_NAME
    deleted_names: list[str] = []
    if manifest_path.is_symlink():
        return deleted_names
    new_entries = []
    for path, is_download in new_files.items():
        with suppress(FileNotFoundError):
            new_entries.append(_ManifestEntry.from_path(path, is_download))
    with suppress(OSError):  # A file that is not registered is never deleted, so a failure loses no data.
        registered_entries = _read_manifest(manifest_path) if max_size else []
        old_entries = [entry for entry in registered_entries if directory / entry.name not in new_files]
        if not max_size or _is_within_limits(old_entries + new_entries, max_size):
            with manifest_path.open("a", encoding="utf-8") as manifest:
                manifest.writelines(entry.to_line() for entry in new_entries)
            return deleted_names
        old_entries = [entry for entry in old_entries if _is_unmodified(directory, entry)]
        while old_entries and not _is_within_limits(old_entries + new_entries, max_size):
            name = old_entries.pop(0).name
            (directory / name).unlink(missing_ok=True)
            deleted_names.append(name)
        manifest_path.write_text("".join(entry.to_line() for entry in old_entries + new_entries), encoding="utf-8")
    return deleted_names


def has_room_for_download(directory: Path, running_count: int) -> bool:
    """Whether the saved downloads and `running_count` unfinished ones are below the default limits."""

    def is_below_limits(downloads: list[_ManifestEntry]) -> bool:
        total_size = sum(entry.size for entry in downloads)
        return len(downloads) + running_count < MAX_FILE_COUNT and total_size < DEFAULT_MAX_DOWNLOAD_SIZE

    downloads = [entry for entry in _read_manifest(directory / MANIFEST_NAME) if entry.is_download]
    if is_below_limits(downloads):  # The common case needs no stat call for each file.
        return True
    return is_below_limits([entry for entry in downloads if _is_unmodified(directory, entry)])


def list_registered_names(directory: Path) -> set[str]:
    return {entry.name for entry in _read_manifest(directory / MANIFEST_NAME)}


def _is_within_limits(entries: list[_ManifestEntry], max_size: int) -> bool:
    return len(entries) <= MAX_FILE_COUNT and sum(entry.size for entry in entries) <= max_size


def _is_unmodified(directory: Path, entry: _ManifestEntry) -> bool:
    """A file that was changed or replaced belongs to the user. Comparing names also rules out any path."""
    try:
        return _ManifestEntry.from_path(directory / entry.name, entry.is_download) == entry
    except OSError, ValueError:
        return False


def _read_manifest(manifest_path: Path) -> list[_ManifestEntry]:
    """The latest entry for each name, oldest first."""
    entries: dict[str, _ManifestEntry] = {}
    with suppress(OSError):
        for line in manifest_path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                name, size, modified_ns, *flags = json.loads(line)
                is_download = bool(flags[0]) if flags else not _GENERATED_NAME.fullmatch(name)  # 0.2.0 wrote no flag.
                entries.pop(str(name), None)
                entries[str(name)] = _ManifestEntry(str(name), int(size), int(modified_ns), is_download)
    return list(entries.values())
