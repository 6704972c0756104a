"""The default output directory, and the temporary one for a workspace that cannot hold it."""

import os
import tempfile
from pathlib import Path

from .protected_paths import is_in_git_directory

OUTPUT_DIRECTORY_NAME = ".cdp-engine"


def can_hold_output_directory(root: Path) -> bool:
    """Tested by writing, since permissions do not reveal a read-only mount. A link out of `root` does not count."""
    try:
        directory = (root / OUTPUT_DIRECTORY_NAME).resolve()
        if not directory.is_relative_to(root) or is_in_git_directory(directory):
            return False
        tempfile.TemporaryFile(dir=directory if directory.exists() else root).close()
    except OSError, RuntimeError:
        return False
    return True


def create_temporary_output_directory() -> Path:
    """One for each user, so that the quota applies across runs. Another user may have taken the name first."""
    if not hasattr(os, "getuid"):  # On Windows the temporary directory is the user's own.
        return Path(tempfile.gettempdir(), "cdp-engine-output").resolve()
    directory = Path(tempfile.gettempdir(), f"cdp-engine-output-{os.getuid()}")
    if not os.path.lexists(directory):
        directory.mkdir(0o700, exist_ok=True)
    if directory.is_symlink() or not directory.is_dir() or directory.stat().st_uid != os.getuid():
        directory = Path(tempfile.mkdtemp(prefix=f"{directory.name}-"))
    return directory.resolve()
