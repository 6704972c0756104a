"""The host's properties as data, so that the rules for every operating system can be tested on any."""

import os
import platform
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import platformdirs

type System = Literal["linux", "mac", "windows"]
_SYSTEMS: dict[str, System] = {"darwin": "mac", "win32": "windows"}


@dataclass(frozen=True)
class Host:
    system: System
    machine: str
    home: Path
    environ: Mapping[str, str]
    is_root: bool = False

    @classmethod
    def current(cls) -> Self:
        is_root = sys.platform != "win32" and os.geteuid() == 0
        return cls(_SYSTEMS.get(sys.platform, "linux"), platform.machine().lower(), Path.home(), os.environ, is_root)

    @property
    def can_pass_pipes(self) -> bool:
        return self.system != "windows"

    @property
    def has_display(self) -> bool:
        return self.system != "linux" or any(self.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))

    @property
    def user_cache(self) -> Path:
        return self._get_user_directory("XDG_CACHE_HOME", linux=".cache", mac="Library/Caches")

    @property
    def user_config(self) -> Path:
        return self._get_user_directory("XDG_CONFIG_HOME", linux=".config", mac="Library/Application Support")

    def _get_user_directory(self, xdg_variable: str, *, linux: str, mac: str) -> Path:
        if self.system == "mac":
            return self.home / mac
        variable, default = ("LOCALAPPDATA", "AppData/Local") if self.system == "windows" else (xdg_variable, linux)
        return Path(self.environ.get(variable) or self.home / default)


def get_cache_directory() -> Path:
    """The directory of named profiles and downloaded browsers."""
    return Path(os.environ.get("CDP_ENGINE_CACHE") or platformdirs.user_cache_path("cdp-engine", appauthor=False))


def get_browsers_directory() -> Path:
    return get_cache_directory() / "browsers"
