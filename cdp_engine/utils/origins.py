"""Parses the origin of an HTTP or WebSocket URL. No function here raises for a malformed URL."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import unquote

DEFAULT_PORTS = {"http": 80, "https": 443}
HTTP_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
"""Each network scheme, with the HTTP scheme of its requests."""
HOST_PATTERN = r"(?P<host>\[[^\]]*\]|[^\s:/\\?#@\[\]]+)"

_URL = re.compile(
    rf"(?P<scheme>https?|wss?):[/\\]*(?:[^/\\?#]*@)?{HOST_PATTERN}(?::0*(?P<port>[0-9]{{0,5}}))?(?:[/\\?#]|$)"
)
_ORIGIN_PREFIX = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_DOMAIN_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_NUMERIC_LAST_LABEL = re.compile(r"(^|\.)([0-9]+|0x[0-9a-f]*)$")


class Origin(NamedTuple):
    """A WebSocket's origin is that of its HTTP handshake."""

    scheme: str
    host: str
    port: int


def parse_origin(url: str) -> Origin | None:
    """For comparison: all spellings of one server give equal results. None if `url` is not an HTTP or WebSocket URL."""
    match = _URL.match(url.lower())
    if not match:
        return None
    scheme, host = HTTP_SCHEMES[match["scheme"]], unquote(match["host"]).lower()
    return Origin(scheme, canonicalize_host(host) or host.rstrip("."), int(match["port"] or DEFAULT_PORTS[scheme]))


def get_origin_prefix(url: str) -> str:
    """The text of `url` before its path, unchanged and with any credentials. Empty if `url` is not an HTTP URL."""
    match = _ORIGIN_PREFIX.match(url)
    return match[0] if match else ""


def serialize_origin(url: str) -> str:
    """As in `location.origin`: lowercase, with no credentials and no default port. Empty if `url` is not an HTTP URL.

    Unlike in `parse_origin`, `example.com.` and `example.com` stay distinct, as their storage does.
    """
    scheme, _, authority = get_origin_prefix(url).lower().partition("://")
    return scheme and f"{scheme}://{authority.rpartition('@')[2]}".removesuffix(f":{DEFAULT_PORTS[scheme]}")


def canonicalize_host(host: str) -> str | None:
    """Chromium's spelling of the lowercase `host`, with no trailing dot and with an IPv4-mapped address unmapped.

    None if Chromium might parse `host` differently.
    """
    try:
        if host.startswith("["):
            address = ipaddress.IPv6Address(host[1:-1])
            return None if address.scope_id else str(address.ipv4_mapped or f"[{address}]")
        host = host.removesuffix(".")
        if is_ip_address(host):
            return str(ipaddress.IPv4Address(host))
        if not host.isascii():
            encoded = host.encode("idna")
            host = encoded.decode() if encoded.decode("idna") == host else ""
    except ValueError:
        return None
    return host if _DOMAIN_NAME.fullmatch(host) else None


def is_ip_address(host: str) -> bool:
    """Whether the URL standard parses `host` as an IP address, valid or not, and not as a domain name."""
    return host.startswith("[") or _NUMERIC_LAST_LABEL.search(host) is not None
