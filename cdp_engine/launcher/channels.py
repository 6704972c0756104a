"""The install path and user data directory of each browser channel."""

import os
from dataclasses import dataclass
from pathlib import Path

from .host import Host

_WINDOWS_ROOT_VARIABLES = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")


@dataclass(frozen=True)
class Channel:
    linux_executable: str
    linux_name: str
    """Both the command and the directory under ~/.config."""
    mac_app: str
    mac_data_directory: str
    windows_directory: str

    def get_executable_paths(self, host: Host) -> list[Path]:
        if host.system == "mac":
            relative_path = f"{self.mac_app}.app/Contents/MacOS/{self.mac_app}"
            return [Path("/Applications", relative_path), host.home / "Applications" / relative_path]
        if host.system == "windows":
            file_name = "msedge.exe" if "Edge" in self.windows_directory else "chrome.exe"
            roots = list(filter(None, map(host.environ.get, _WINDOWS_ROOT_VARIABLES)))
            # MCP clients pass on few variables, and PROGRAMFILES(X86), where Edge is, is not among them.
            drives = dict.fromkeys(filter(None, map(host.environ.get, ("SYSTEMDRIVE", "HOMEDRIVE")))) or ["C:"]
            roots += [f"{drive}/{name}" for drive in drives for name in ("Program Files", "Program Files (x86)")]
            return [Path(root, self.windows_directory, "Application", file_name) for root in roots]
        # The binary comes before the command, which is often a script that adds switches and extensions.
        return [Path(self.linux_executable), *get_path_candidates(host, self.linux_name)]

    def get_user_data_dir(self, host: Host) -> Path:
        relative_path = {
            "linux": self.linux_name,
            "mac": self.mac_data_directory,
            "windows": f"{self.windows_directory}/User Data",
        }
        return host.user_config / relative_path[host.system]


def get_path_candidates(host: Host, command: str) -> list[Path]:
    return [Path(directory, command) for directory in host.environ.get("PATH", "").split(os.pathsep) if directory]


def _create_chrome_channel(linux_suffix: str = "", mac_suffix: str = "", windows_suffix: str = "") -> Channel:
    return Channel(
        f"/opt/google/chrome{linux_suffix}/chrome",
        f"google-chrome{linux_suffix}",
        f"Google Chrome{mac_suffix}",
        f"Google/Chrome{mac_suffix}",
        f"Google/Chrome{windows_suffix}",
    )


def _create_edge_channel(linux_suffix: str = "", mac_suffix: str = "", windows_suffix: str = "") -> Channel:
    return Channel(
        f"/opt/microsoft/msedge{linux_suffix}/msedge",
        f"microsoft-edge{linux_suffix}",
        f"Microsoft Edge{mac_suffix}",
        f"Microsoft Edge{mac_suffix}",
        f"Microsoft/Edge{windows_suffix}",
    )


CHANNELS = {
    "chrome": _create_chrome_channel(),
    "chromium": Channel("/usr/lib/chromium/chromium", "chromium", "Chromium", "Chromium", "Chromium"),
    "msedge": _create_edge_channel(),
    "chrome-beta": _create_chrome_channel("-beta", " Beta", " Beta"),
    "chrome-dev": _create_chrome_channel("-unstable", " Dev", " Dev"),
    "chrome-canary": _create_chrome_channel("-canary", " Canary", " SxS"),
    "msedge-beta": _create_edge_channel("-beta", " Beta", " Beta"),
    "msedge-dev": _create_edge_channel("-dev", " Dev", " Dev"),
    "msedge-canary": _create_edge_channel("-canary", " Canary", " SxS"),
}
