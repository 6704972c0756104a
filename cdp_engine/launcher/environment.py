"""The environment variables of a launched browser."""

import ctypes
import locale
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

# Chromium does not start unless a path 45 bytes longer fits the address of a Unix socket.
_MAX_TMPDIR_LENGTH = 58
_SHORT_TEMPORARY_ROOTS = ("/tmp", "/var/tmp", "/dev/shm")
_LOCALE_VARIABLE = re.compile(
    r"LANG|LC_(ADDRESS|COLLATE|CTYPE|IDENTIFICATION|MEASUREMENT|MESSAGES|MONETARY|NAME|NUMERIC|PAPER|TELEPHONE|TIME)"
)
_UTF8_LOCALE = re.compile(r"\.utf-?8(@|$)", re.IGNORECASE)


def ensure_utf8_locale(environ: Mapping[str, str]) -> dict[str, str]:
    """`environ`, with a UTF-8 locale and the same language. Linux only.

    Chromium converts file names with the locale's encoding, and loses those that it cannot convert. It falls back
    to the C locale if any category names a locale that is not installed.
    """
    names = [value for name, value in environ.items() if value and _LOCALE_VARIABLE.fullmatch(name)]
    if environ.get("LC_ALL"):
        names = [environ["LC_ALL"]]
    if _UTF8_LOCALE.search(_get_locale(environ, "LC_CTYPE")) and all(map(_is_locale_installed, names)):
        return dict(environ)
    language = environ.get("LANGUAGE") or _get_locale(environ, "LC_MESSAGES")
    return {**environ, "LC_ALL": "C.UTF-8", "LANGUAGE": language}


def create_short_symlink(directory: Path) -> Path | None:
    """If `directory` is too long for Chromium's TMPDIR, a symlink to it in a new private directory."""
    if len(bytes(directory)) <= _MAX_TMPDIR_LENGTH:
        return None
    for root in _SHORT_TEMPORARY_ROOTS:
        with suppress(OSError):
            symlink = Path(tempfile.mkdtemp(prefix="cdp-engine-link-", dir=root), "tmp")
            symlink.symlink_to(directory.absolute())
            return symlink
    return None


def remove_short_symlink(symlink: Path) -> None:
    shutil.rmtree(symlink.parent, ignore_errors=True)


def _get_locale(environ: Mapping[str, str], category: str) -> str:
    return environ.get("LC_ALL") or environ.get(category) or environ.get("LANG") or "C"


def _is_locale_installed(name: str) -> bool:
    """Uses newlocale(3), because `locale.setlocale` would change the locale of every thread."""
    libc = ctypes.CDLL(None)
    libc.newlocale.restype = ctypes.c_void_p
    if handle := libc.newlocale(1 << locale.LC_CTYPE, os.fsencode(name), None):
        libc.freelocale(ctypes.c_void_p(handle))
    return bool(handle)
