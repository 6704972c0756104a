"""The options that apply to every page of one context."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..network.http_credentials import HttpCredentialsOption, parse_http_credentials
from ..network.origin_policy import OriginPolicy
from ..snapshot.builder import SnapshotFormat
from ..utils.coercion import to_path, to_string_tuple
from ..utils.headers import validate_headers
from .downloads import Download
from .emulation import Emulation
from .permissions import to_chromium_permissions


@dataclass(frozen=True, kw_only=True)
class Timeouts:
    """In seconds."""

    action: float = 5.0
    """For an element to become actionable, and again for the page to acknowledge the input."""
    navigation: float = 40.0
    """For a navigation to commit."""
    settle: float = 5.0
    """For `load` after the commit, and again for the work that an action caused."""


@dataclass(frozen=True, kw_only=True)
class ContextOptions:
    emulation: Emulation = field(default_factory=Emulation)
    timeouts: Timeouts = field(default_factory=Timeouts)
    snapshot_format: SnapshotFormat = "compact"
    test_id_attribute: str = "data-testid"
    init_scripts: Sequence[str] = ()
    """JavaScript to run in each document before the document's own scripts."""
    downloads_dir: Path = Path(".cdp-engine")
    before_download: Callable[[Download], None] | None = field(default=None, repr=False, compare=False)
    """Called as each download into `downloads_dir` begins. If it raises InvalidInput, the download is cancelled."""
    generate_locators: bool = True
    """Whether each step records a locator for its element."""
    allow_file_urls: bool = True
    allowed_origins: Sequence[str] = ()
    """If not empty, requests to every other origin are blocked."""
    blocked_origins: Sequence[str] = ()
    extra_http_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    http_credentials: HttpCredentialsOption = field(default=None, repr=False)
    """`{"username": ..., "password": ..., "origin": ...}` or a list of them, to answer authentication challenges."""
    permissions: Sequence[str] = ()
    """Granted to every origin, such as "geolocation"."""
    ignore_https_errors: bool = False
    block_service_workers: bool = False
    option_names: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """How messages spell each option, for an application that exposes it under another name, such as a flag."""

    def __post_init__(self) -> None:
        for name in ("init_scripts", "allowed_origins", "blocked_origins", "permissions"):
            object.__setattr__(self, name, to_string_tuple(name, getattr(self, name)))
        object.__setattr__(self, "downloads_dir", to_path("downloads_dir", self.downloads_dir))
        parse_http_credentials(self.http_credentials)
        OriginPolicy(self.allowed_origins, self.blocked_origins)
        validate_headers(self.extra_http_headers)
        to_chromium_permissions(self.permissions)

    def get_option_name(self, option: str) -> str:
        """Return the spelling of `option` for a message: its entry in `option_names`, or else `option` itself."""
        return self.option_names.get(option, option)
