"""The settings that a `NetworkManager` enforces. They are fixed for the life of its context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..protocol import Json
from .http_credentials import HttpCredentials
from .origin_policy import OriginPolicy


@dataclass(frozen=True, kw_only=True)
class NetworkOptions:
    origin_policy: OriginPolicy = field(default_factory=OriginPolicy)
    file_url_block_reason: str | None = None
    """None if file: URLs are allowed."""
    has_browser_ui: bool = False
    """Whether a user can navigate the tabs, as in a headed or an attached browser."""
    extra_http_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    http_credentials: Sequence[HttpCredentials] = field(default=(), repr=False)
    proxy_credentials: HttpCredentials | None = field(default=None, repr=False)
    ignore_https_errors: bool = False
    bypass_service_workers: bool = False
    worker_user_agent_override: Json | None = None
    """The parameters of Network.setUserAgentOverride for service and shared workers, which no page emulates for."""
