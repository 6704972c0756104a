"""The content hash of each file that the server wrote, which decides whether it may replace that file."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from .atomic_write import write_atomically

# On disk, so that it holds across restarts and among servers that share the output directory.
WRITE_LOG_NAME = ".cdp-engine-writes"

_COMPACTION_SIZE = 2_000_000
_MAX_ENTRY_COUNT = 5000


class WriteLog:
    def __init__(self, output_directory: Path) -> None:
        self._path = output_directory / WRITE_LOG_NAME
        self._unsaved_hashes: dict[str, str] = {}

    def record_write(self, path: Path, content: bytes) -> None:
        content_hash = hashlib.sha256(content).hexdigest()
        self._unsaved_hashes[str(path)] = content_hash
        if self._path.is_symlink():
            return
        with suppress(OSError):  # The entry then lasts only as long as this process.
            with self._path.open("a", encoding="utf-8") as log:
                log.write(_format_entry(str(path), content_hash))
            del self._unsaved_hashes[str(path)]
            if self._path.stat().st_size > _COMPACTION_SIZE:
                self._compact_log()

    def is_unchanged(self, path: Path) -> bool:
        """Whether `path` holds exactly what the server last wrote there."""
        expected_hash = self._unsaved_hashes.get(str(path)) or self._read_hashes().get(str(path))
        if not expected_hash:
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == expected_hash

    def _read_hashes(self) -> dict[str, str]:
        """By path, least recently written first."""
        hashes: dict[str, str] = {}
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    path, content_hash = map(str, json.loads(line))
                    hashes.pop(path, None)
                    hashes[path] = content_hash
        return hashes

    def _compact_log(self) -> None:
        entries = [_format_entry(*entry) for entry in self._read_hashes().items() if os.path.lexists(entry[0])]
        write_atomically(self._path, "".join(entries[-_MAX_ENTRY_COUNT:]).encode())


def _format_entry(path: str, content_hash: str) -> str:
    return json.dumps([path, content_hash]) + "\n"
