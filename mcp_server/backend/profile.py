"""The choice of a client's profile."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from cdp_engine import BrowserOptions, InvalidInput

from ..config import Settings
from .workspace import Workspace


@dataclass(frozen=True)
class Profile:
    """Where cookies and storage are kept. With nothing set, it is in memory."""

    name: str | None = None
    directory: Path | None = None
    is_attached: bool = False
    """The profile of the browser at the CDP endpoint."""
    has_fallback: bool = field(default=False, compare=False)
    """Whether NAME-2, NAME-3, ... are used when another process has this profile."""

    @classmethod
    def get_initial(cls, settings: Settings, workspace: Workspace) -> Self:
        """HTTP clients are isolated unless a profile is configured, so that no login passes between them."""
        if settings.isolated or settings.uses_selenium_grid:
            return cls()
        if settings.separates_clients and not (settings.profile or settings.user_data_dir):
            return cls()
        return cls(is_attached=True) if settings.cdp_endpoint else cls.get_configured(settings, workspace)

    @classmethod
    def get_configured(cls, settings: Settings, workspace: Workspace) -> Self:
        """The profile that the settings name, or else the workspace's default."""
        if settings.user_data_dir:
            return cls(directory=settings.user_data_dir)
        if settings.profile:
            return cls.from_name(settings.profile, settings)
        if settings.accepts_anonymous_clients:
            # A client chooses its own roots, so they must not select a profile. Nor may it get a stdio server's.
            return cls(_derive_name("shared", _get_working_directory()), has_fallback=True)
        if workspace.root == workspace.output_dir and not settings.output_dir:
            return cls("workspace-none", has_fallback=True)  # That root is a temporary directory, whose path can vary.
        return cls(_derive_name("workspace", workspace.root), has_fallback=True)

    @classmethod
    def from_name(cls, name: str, settings: Settings) -> Self:
        """Raise InvalidInput if `name` is not a valid profile name."""
        is_default = BrowserOptions(profile=name).profile == BrowserOptions.DEFAULT_PROFILE
        return cls(name, has_fallback=is_default and not settings.accepts_anonymous_clients)

    @property
    def is_persistent(self) -> bool:
        return self != Profile()

    def __str__(self) -> str:
        if self.is_attached:
            return "the attached browser's own profile"
        return f"the persistent profile {self.name or self.directory}" if self.is_persistent else "an isolated profile"


def _derive_name(prefix: str, directory: Path) -> str:
    """The directory's name is only a label. The hash of its path makes the name unique."""
    label = re.sub(r"[^a-z0-9]+", "-", directory.name.lower())[:24].strip("-")
    digest = hashlib.sha256(os.fsencode(os.path.normcase(directory))).hexdigest()[:12]
    return "-".join(filter(None, (prefix, label, digest)))


def _get_working_directory() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError as error:
        raise InvalidInput("The server's working directory was deleted. Restart it, or give --profile.") from error
