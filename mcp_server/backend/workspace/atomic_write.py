"""Writes a file completely or not at all."""

import os
from functools import partial
from pathlib import Path


def write_atomically(path: Path, content: bytes, *, mode: int = 0o666) -> None:
    # Not `tempfile.mkdtemp`: on Windows, a file created in such a directory keeps its owner-only ACL when moved out.
    temporary_path = path.with_name(f".writing-{os.urandom(8).hex()}")
    try:
        with open(temporary_path, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(content)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
