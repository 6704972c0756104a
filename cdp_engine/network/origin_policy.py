"""The origins that a context may and may not request. No I/O."""

import ipaddress
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from ..errors import InvalidInput
from ..utils.origins import (
    DEFAULT_PORTS,
    HOST_PATTERN,
    HTTP_SCHEMES,
    Origin,
    canonicalize_host,
    is_ip_address,
    parse_origin,
)
from ..utils.text import quote_text, to_single_line, truncate

_WEBSOCKET_SCHEMES = {"http": "ws", "https": "wss"}
_RULE = re.compile(rf"(?:(?P<scheme>\*|https?|wss?)://)?{HOST_PATTERN}(?::(?P<port>\*|[0-9]{{1,5}}))?/?")


@dataclass(frozen=True)
class OriginRule:
    text: str
    host: str
    """An exact host, "*", or "*." followed by a domain."""
    scheme_ports: tuple[tuple[str, int | None], ...]
    """Each scheme with its port. None matches any port."""

    @classmethod
    def parse(cls, text: str, *, is_blocking: bool) -> Self:
        """A rule with only a host is restrictive either way: it blocks every port, but allows only the default ones."""
        match = _RULE.fullmatch(text.strip().lower())
        host = match and _parse_host_pattern(match["host"])
        port = int(match["port"]) if match and (match["port"] or "").isdigit() else None
        if not match or not host or not (port is None or 0 < port < 65536):
            raise InvalidInput(
                f"The {'blocked' if is_blocking else 'allowed'} origin {quote_text(truncate(text, 100))} is malformed. "
                "Write https://example.com, http://localhost:*, example.com:8080 or *.example.com, with no path, and "
                "separate several with semicolons."
            )
        explicit_scheme = HTTP_SCHEMES.get(match["scheme"])
        matches_any_port = match["port"] == "*" or (is_blocking and not explicit_scheme and not port)
        schemes = [explicit_scheme] if explicit_scheme else list(DEFAULT_PORTS)
        scheme_ports = ((scheme, None if matches_any_port else port or DEFAULT_PORTS[scheme]) for scheme in schemes)
        return cls(text.strip(), host, tuple(scheme_ports))

    def matches(self, origin: Origin) -> bool:
        matches_host = origin.host.endswith(self.host[1:]) if self.host[0] == "*" else origin.host == self.host
        return matches_host and any(
            scheme == origin.scheme and port in (None, origin.port) for scheme, port in self.scheme_ports
        )

    def to_url_patterns(self, schemes: Mapping[str, str]) -> list[str]:
        """The rule in URLPattern syntax, for each spelling of its host. `schemes` replaces http and https."""
        hosts = [self.host] if self.host == "*" or self.host[0] == "[" else [self.host, f"{self.host}."]
        with suppress(ValueError):
            address = int(ipaddress.IPv4Address(self.host))
            hosts = [self.host, f"[::ffff:{address >> 16:x}:{address & 0xFFFF:x}]"]
        hosts = [host.replace(":", "\\:") for host in hosts]
        return [f"{schemes[scheme]}://{host}:{port or '*'}/*" for scheme, port in self.scheme_ports for host in hosts]


class OriginPolicy:
    """`blocked` takes precedence over `allowed`. An empty `allowed` allows every origin that is not blocked."""

    def __init__(
        self, allowed: Iterable[str] = (), blocked: Iterable[str] = (), *, get_option_name: Callable[[str], str] = str
    ) -> None:
        """`get_option_name` gives the spelling of "allowed_origins" and "blocked_origins" in a block reason."""
        self.allowed = [OriginRule.parse(text, is_blocking=False) for text in allowed]
        self.blocked = [OriginRule.parse(text, is_blocking=True) for text in blocked]
        self._get_option_name = get_option_name

    def __bool__(self) -> bool:
        return bool(self.allowed or self.blocked)

    def get_block_reason(self, url: str) -> str | None:
        """Why `url` may not be requested, or None if it may. A scheme with no network request, such as data:, may."""
        if not self or url.partition(":")[0].lower() not in HTTP_SCHEMES:
            return None
        origin = parse_origin(url)
        if not origin:
            return "its origin cannot be checked against the origin rules"
        if blocking_rule := next((rule for rule in self.blocked if rule.matches(origin)), None):
            return f"{self._get_option_name('blocked_origins')} has {to_single_line(blocking_rule.text)}"
        if self.allowed and not any(rule.matches(origin) for rule in self.allowed):
            allowed_rules = to_single_line(truncate(";".join(rule.text for rule in self.allowed), 150))
            return f"{self._get_option_name('allowed_origins')} has only {allowed_rules}"
        return None

    def get_url_patterns(self, *, websockets: bool) -> list[tuple[str, bool]]:
        """The policy as pairs of a URLPattern and whether it is blocked. The first pattern that matches applies."""
        schemes = _WEBSOCKET_SCHEMES if websockets else HTTP_SCHEMES
        patterns = [(pattern, True) for rule in self.blocked for pattern in rule.to_url_patterns(schemes)]
        if self.allowed:
            patterns += [(pattern, False) for rule in self.allowed for pattern in rule.to_url_patterns(schemes)]
            patterns += [(f"{schemes[scheme]}://*:*/*", True) for scheme in DEFAULT_PORTS]
        return patterns


def _parse_host_pattern(text: str) -> str | None:
    if text == "*":
        return text
    if not text.startswith("*."):
        return canonicalize_host(text)
    domain = canonicalize_host(text[2:])
    return f"*.{domain}" if domain and not is_ip_address(domain) else None
