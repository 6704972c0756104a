"""The URL of a browser, a Grid or a download site. It may contain an API key, so errors never quote it whole."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from ..errors import InvalidInput


def validate_url(url: str, description: str, *schemes: str) -> None:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return
    prefixes = " or ".join(f"{scheme}://" for scheme in schemes)
    raise InvalidInput(f"{description} is malformed. It needs {prefixes}, a host, and no port above 65535.")


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def strip_url_secrets(url: str) -> str:
    """The scheme, host and port. Hosted browsers put their API keys in the other parts."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
