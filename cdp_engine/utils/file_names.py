"""Safe and unique names for the files in an output directory."""

import itertools
import re
from contextlib import suppress
from pathlib import Path

from .text import truncate_bytes

_UNSAFE_CHARACTERS = frozenset('<>:"|?*`[]')
_WINDOWS_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")
_EXTENSION = re.compile(r"((?:\.tar)?\.[^.]*)?$")
_MAX_STEM_BYTES = 150
_MAX_EXTENSION_BYTES = 30


def sanitize_file_name(suggested_name: str) -> str:
    """Return the last component of `suggested_name` as a file name that is valid on every platform."""
    base_name = re.split(r"[/\\]", suggested_name)[-1]
    printable = "".join(char if char.isprintable() and char not in _UNSAFE_CHARACTERS else "_" for char in base_name)
    stem, extension = _split_extension(printable.strip(" ."))
    name = truncate_bytes(stem, _MAX_STEM_BYTES) + truncate_bytes(extension, _MAX_EXTENSION_BYTES)
    name = name.rstrip(" .") or "download"
    return f"_{name}" if _WINDOWS_DEVICE_NAME.match(name) else name


def create_unique_file(directory: Path, name: str) -> Path:
    """Create an empty file in `directory`. If `name` exists, a number is appended to its stem."""
    directory.mkdir(parents=True, exist_ok=True)
    ignore_default_directory(directory)
    stem, extension = _split_extension(name)
    path, numbers = directory / name, itertools.count(2)
    while True:
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
        path = directory / f"{stem}-{next(numbers)}{extension}"


def ignore_default_directory(directory: Path) -> None:
    """Make the default output directory ignore itself in git. Any other `directory` may hold a user's files."""
    if directory.name == ".cdp-engine":
        with suppress(OSError):  # FileExistsError keeps an existing .gitignore.
            directory.mkdir(parents=True, exist_ok=True)
            with (directory / ".gitignore").open("xb") as file:
                file.write(b"*\n")


def _split_extension(name: str) -> tuple[str, str]:
    stem, extension = _EXTENSION.split(name, 1)[:2]
    return stem, extension or ""
