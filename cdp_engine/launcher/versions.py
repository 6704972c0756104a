"""The oldest supported Chromium, and the version of a browser that is not running."""

import re
import subprocess
from pathlib import Path

from ..errors import LaunchError
from .host import Host

MIN_MAJOR_VERSION = 149
"""The origin policy depends on it."""

_VERSION = re.compile(r"(\d+)\.\d+\.\d+\.\d+")
_VERSION_TIMEOUT = 10.0


def read_major_version(executable: Path, host: Host) -> int | None:
    """None if it cannot be determined. Blocks."""
    try:
        if host.system == "windows":
            # There --version starts the browser. An installed one has a directory named after its version, and an
            # unpacked one has VERSION.manifest or the version in its parent directory's name.
            text = " ".join([executable.parent.parent.name, *(path.name for path in executable.parent.iterdir())])
        else:
            text = subprocess.run(
                [executable, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=_VERSION_TIMEOUT,
            ).stdout
    except OSError, subprocess.TimeoutExpired:
        return None
    return max(map(int, _VERSION.findall(text)), default=None)


def is_outdated(executable: Path, host: Host) -> bool:
    return (read_major_version(executable, host) or MIN_MAJOR_VERSION) < MIN_MAJOR_VERSION


def check_version(version: str, browser_name: str) -> None:
    """Raise LaunchError if `version`, such as "Chrome/140.0.7339.80", is below the minimum."""
    if (match := _VERSION.search(version)) and int(match[1]) < MIN_MAJOR_VERSION:
        raise LaunchError(
            f"{browser_name} is {version}, and Chromium {MIN_MAJOR_VERSION} or newer is required. "
            "Update it, or use another browser, such as the one from `cdp-engine install`."
        )
