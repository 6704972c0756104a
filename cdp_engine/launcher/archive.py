"""Extraction of a browser archive. `zipfile` alone loses the executable bits, and the symlinks in a macOS app."""

import stat
import zipfile
from pathlib import Path


def extract_archive(archive: Path, output_directory: Path) -> None:
    symlinks: dict[Path, str] = {}
    with zipfile.ZipFile(archive) as zip_file:
        for member in zip_file.infolist():
            path = Path(zip_file.extract(member, output_directory))
            mode = member.external_attr >> 16
            if stat.S_ISLNK(mode):
                symlinks[path] = path.read_text(encoding="utf-8")
            elif mode & stat.S_IXUSR:
                path.chmod(0o755)
    for path, target in symlinks.items():  # Last, so that no member is written through a symlink.
        path.unlink()
        path.symlink_to(target)
