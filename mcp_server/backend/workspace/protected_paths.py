"""Recognizes protected paths under every name that a file system accepts for them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path


def normalize_name(name: str) -> str:
    """File systems may ignore case, format characters (HFS+), and trailing dots, spaces and stream names (NTFS)."""
    visible = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return unicodedata.normalize("NFC", visible.partition(":")[0].rstrip(". ")).casefold()


def is_in_git_directory(path: Path) -> bool:
    """Also true of `.git` itself, which is a file in a worktree or a submodule. `git~1` is its NTFS short name."""
    return any(re.fullmatch(r"\.git|git~1", normalize_name(part)) for part in path.parts)


def is_hidden(path: Path, roots: Iterable[Path]) -> bool:
    """Whether `path` has a dot-name, not counting the leading directories that it shares with one of `roots`."""
    shared_part_count = max(
        (len(parent.parts) for root in roots for parent in (root, *root.parents) if path.is_relative_to(parent)),
        default=0,
    )
    return any(normalize_name(part).startswith(".") for part in path.parts[shared_part_count:])


def is_same_file(path: Path, protected_path: Path) -> bool:
    """By identity, which covers links and case-insensitive names. By name if `protected_path` has been deleted."""
    with suppress(OSError):
        if protected_path.exists():
            return path.samefile(protected_path)
        return [*map(normalize_name, path.parts)] == [*map(normalize_name, protected_path.resolve().parts)]
    return False


def contains_home_directory(directory: Path) -> bool:
    try:
        home = Path.home().resolve()
    except RuntimeError:  # The user has no home directory.
        return False
    return any(is_same_file(directory, ancestor) for ancestor in (home, *home.parents))


def walk_directory(directory: Path) -> Iterator[Path]:
    """Every entry below `directory`, through symbolic links. Each is yielded before it is entered, and entered once."""
    pending, visited = [directory], {os.path.realpath(directory)}
    while pending:
        with suppress(OSError):
            for entry in pending.pop().iterdir():
                yield entry
                if entry.is_dir() and (target := os.path.realpath(entry)) not in visited:
                    visited.add(target)
                    pending.append(entry)
