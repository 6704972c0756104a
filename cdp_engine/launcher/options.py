"""The options that select, launch or attach to a browser."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ..errors import InvalidInput
from ..utils.coercion import to_path, to_string_tuple
from .channels import CHANNELS

_PROFILE_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9_-])?")


@dataclass(frozen=True, kw_only=True)
class BrowserOptions:
    """Attach to `cdp_endpoint` if it is set, else use the Grid at `selenium_url`, else launch.

    Timeouts are in seconds.
    """

    DEFAULT_PROFILE: ClassVar[str] = "default"
    """The one profile for which `profile_fallback` is on by default."""

    executable_path: str | Path | None = None
    channel: str | None = None
    """An installed channel, such as "chrome" or "msedge-beta". None takes the best browser found."""
    headless: bool | None = None
    """None is headless only where there is no display."""
    sandbox: bool | None = None
    """None is on, except for root, for whom Chromium has no sandbox."""
    args: Sequence[str] = ()
    """Switches for the browser. Here and in `ignore_default_args`, a bare `str` is one switch."""
    ignore_default_args: Sequence[str] = ()
    env: Mapping[str, str] | None = field(default=None, repr=False)
    """The browser's whole environment. None inherits this process's."""
    launch_timeout: float = 60.0

    profile: str | None = None
    """The name of a persistent profile in the cache directory. None, with no `user_data_dir`, is isolated."""
    profile_fallback: bool | None = None
    """Whether to use the first free one of NAME-2, NAME-3, ... when `profile` is in use, instead of failing."""
    user_data_dir: str | Path | None = None

    proxy_server: str | None = None
    proxy_bypass: str | None = None
    """Comma-separated domains."""
    proxy_username: str | None = None
    proxy_password: str | None = field(default=None, repr=False)

    cdp_endpoint: str | None = field(default=None, repr=False)
    """A ws:// or http:// address; or, for a local browser, its channel or its user data directory."""
    cdp_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    cdp_timeout: float = 30.0
    """0 waits without limit."""

    selenium_url: str | None = field(default=None, repr=False)
    selenium_capabilities: Mapping[str, Any] = field(default_factory=dict, repr=False)
    selenium_headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for name in ("executable_path", "user_data_dir"):
            object.__setattr__(self, name, _parse_path(name, getattr(self, name)))
        for name in ("args", "ignore_default_args"):
            object.__setattr__(self, name, to_string_tuple(name, getattr(self, name)))
        if isinstance(self.cdp_endpoint, os.PathLike):
            object.__setattr__(self, "cdp_endpoint", os.fspath(self.cdp_endpoint))
        if self.channel is not None and self.channel not in CHANNELS:
            raise InvalidInput(f"{self.channel!r} is not a Chromium browser. Use one of {', '.join(CHANNELS)}.")
        if self.profile is not None and not _PROFILE_NAME.fullmatch(self.profile):
            raise InvalidInput(
                f"{self.profile!r} cannot name a profile. Use up to 64 letters, digits, dots, dashes and underscores, "
                "starting with a letter or digit and not ending in a dot."
            )

    @property
    def persistent(self) -> bool:
        return self.profile is not None or self.user_data_dir is not None


def _parse_path(name: str, value: object) -> Path | None:
    if value == "":  # Path("") would be the working directory.
        raise InvalidInput(f"{name} must not be empty.")
    return None if value is None else to_path(name, value)
