"""Finding the browser executables on this machine, and choosing one."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import LaunchError
from .channels import CHANNELS, get_path_candidates
from .host import Host, get_browsers_directory
from .options import BrowserOptions
from .versions import MIN_MAJOR_VERSION, is_outdated

_DEBIAN_SHELL = Path("/usr/lib/chromium/chromium-headless-shell")
_SHELL_NAMES = ("chrome-headless-shell", "headless_shell")
# Chrome for Testing and Playwright's own builds unpack to one directory that holds one of these.
_EXECUTABLE_PATTERNS = {
    "linux": ("chrome", *_SHELL_NAMES),
    "mac": ("*.app/Contents/MacOS/*", *_SHELL_NAMES),
    "windows": tuple(f"{name}.exe" for name in ("chrome", *_SHELL_NAMES)),
}
# If one of these is not installed, any other browser is used instead.
_FALLBACK_CHANNELS = (None, "chrome", "chromium")
_MAX_WRAPPER_SIZE = 16384


@dataclass(frozen=True)
class Executable:
    path: Path
    source: str
    """The channel, or the cache that holds it."""

    @property
    def is_headless_shell(self) -> bool:
        return "headless" in self.path.name

    @property
    def is_snap(self) -> bool:
        """A snap's command is a symlink to the snap program, and Ubuntu's chromium-browser is a script that runs it."""
        with suppress(OSError):
            if self.path.resolve().name == "snap":
                return True
            return self.path.stat().st_size <= _MAX_WRAPPER_SIZE and b"/snap/bin/" in self.path.read_bytes()
        return False


def find_browsers(host: Host) -> list[Executable]:
    """Every browser on the machine: the installed ones, then the newest of each cache first."""
    return [executable for executable in _list_candidates(host) if _is_executable_file(executable.path)]


def choose_browser(options: BrowserOptions, host: Host, *, headless: bool) -> Executable:
    """The best browser that is not known to be outdated. Blocks while it reads versions."""
    if options.executable_path:
        if not _is_executable_file(path := Path(options.executable_path)):
            raise LaunchError(f"{path} is not an executable file. Correct the executable path.")
        return Executable(path.absolute(), "executable path")

    usable = [executable for executable in find_browsers(host) if headless or not executable.is_headless_shell]
    requested = [executable for executable in usable if executable.source == options.channel]
    if not requested and options.channel not in _FALLBACK_CHANNELS:
        raise LaunchError(f"{options.channel} is not installed. Install it, or name no browser to use any that is.")
    if not usable:
        kind = "browser" if headless else "browser that can show a window"
        raise LaunchError(f"No {kind} was found. Run `cdp-engine install`, or give the path of a Chrome or Chromium.")
    # A persistent profile uses the full browser, since only that can open it headed later.
    prefer_shell = headless and not options.persistent
    # A snap may not open hidden directories, such as the cache directory, and has a /tmp of its own.
    ranked = sorted(
        usable if options.channel in _FALLBACK_CHANNELS else requested,
        key=lambda executable: (
            executable.is_snap,
            executable not in requested,
            executable.is_headless_shell != prefer_shell,
        ),
    )
    # Executables in one directory share a version, so there is no alternative. The launch checks that version.
    if len({executable.path.parent for executable in ranked}) == 1:
        return ranked[0]
    if chosen := next((executable for executable in ranked if not is_outdated(executable.path, host)), None):
        return chosen
    raise LaunchError(
        f"Every browser found is older than Chromium {MIN_MAJOR_VERSION}, the minimum: "
        f"{', '.join(str(executable.path) for executable in ranked)}. Update one, or run `cdp-engine install`."
    )


def _list_candidates(host: Host) -> Iterator[Executable]:
    for name, channel in CHANNELS.items():
        yield from _find_first(channel.get_executable_paths(host), name)
    if host.system == "linux":
        yield from _find_first(get_path_candidates(host, "chromium-browser"), "chromium")
        yield from _find_first([_DEBIAN_SHELL, *get_path_candidates(host, _DEBIAN_SHELL.name)], "chromium")

    playwright_cache = Path(host.environ.get("PLAYWRIGHT_BROWSERS_PATH") or host.user_cache / "ms-playwright")
    puppeteer_cache = Path(host.environ.get("PUPPETEER_CACHE_DIR") or host.home / ".cache/puppeteer")
    for source, cache, build_pattern in (
        ("Chrome for Testing", get_browsers_directory(), "chrome*/*"),
        ("Playwright's cache", playwright_cache, "chromium*/*"),
        ("Puppeteer's cache", puppeteer_cache, "chrome*/*/*"),
    ):
        paths = [path for name in _EXECUTABLE_PATTERNS[host.system] for path in cache.glob(f"{build_pattern}/{name}")]
        for path in sorted(paths, key=_get_version_key, reverse=True):
            yield Executable(path, source)


def _find_first(paths: list[Path], source: str) -> list[Executable]:
    return [Executable(path, source) for path in paths if _is_executable_file(path)][:1]


def _get_version_key(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(path))]


def _is_executable_file(path: Path) -> bool:
    return os.access(path, os.X_OK) and path.is_file()
