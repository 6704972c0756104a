"""Resolution of the `cdp_endpoint` option to the browser's WebSocket URL."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

lazy import httpx

from ..errors import InvalidInput, LaunchError
from ..protocol.urls import is_loopback, strip_url_secrets, validate_url
from .channels import CHANNELS
from .host import Host
lazy from ..protocol.http import create_http_client, describe_http_error

_ENDPOINT_FORMS = (
    "a ws:// or http:// address, a channel such as chrome, or the user data directory of a running browser"
)


async def resolve_websocket_url(endpoint: str, headers: Mapping[str, str]) -> str:
    scheme = endpoint.partition("://")[0].strip().lower()
    if scheme in ("ws", "wss", "http", "https"):
        validate_url(endpoint, "The CDP endpoint", scheme)
        return endpoint if scheme.startswith("ws") else await _fetch_websocket_url(endpoint, headers)
    return await asyncio.to_thread(_resolve_local_endpoint, endpoint)


def _resolve_local_endpoint(endpoint: str) -> str:
    if channel := CHANNELS.get(endpoint.removeprefix("remote-debugging://").rstrip("/")):
        return read_websocket_url(channel.get_user_data_dir(Host.current()))
    with suppress(OSError):  # `endpoint` is too long for a path, or is inside an unreadable directory.
        if Path(endpoint).is_dir():
            return read_websocket_url(Path(endpoint))
    raise InvalidInput(f"The CDP endpoint must be {_ENDPOINT_FORMS}.")


async def _fetch_websocket_url(endpoint: str, headers: Mapping[str, str]) -> str:
    endpoint_parts = urlsplit(endpoint)
    base_path = endpoint_parts.path.rstrip("/").removesuffix("/json/version")
    version_url = endpoint_parts._replace(path=f"{base_path}/json/version").geturl()
    error_prefix = f"No browser answered at {strip_url_secrets(endpoint)}"
    try:
        async with await create_http_client(endpoint, headers, timeout=None) as client:
            url = str((await client.get(version_url)).raise_for_status().json()["webSocketDebuggerUrl"])
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise LaunchError(
            f"{error_prefix}: {describe_http_error(error)}. Was it started with --remote-debugging-port?"
        ) from error
    except (ValueError, LookupError, TypeError) as error:
        raise LaunchError(f"{error_prefix}: /json/version names no webSocketDebuggerUrl.") from error
    validate_url(url, "The address that /json/version names", "ws", "wss")
    if is_loopback(url) and not is_loopback(endpoint):  # Behind a gateway, the browser knows only its own address.
        scheme = endpoint_parts.scheme.replace("http", "ws")
        return urlsplit(url)._replace(scheme=scheme, netloc=endpoint_parts.netloc).geturl()
    return url


def read_websocket_url(user_data_dir: Path) -> str:
    """The URL in the DevToolsActivePort file of a browser that is running on `user_data_dir`. Blocks."""
    try:
        port, path = (user_data_dir / "DevToolsActivePort").read_text(encoding="utf-8").split()
        return f"ws://127.0.0.1:{int(port)}{path}"
    except (OSError, ValueError) as error:
        raise LaunchError(
            f"No browser with remote debugging is running on {user_data_dir}. Start the browser and allow it at "
            "chrome://inspect/#remote-debugging, or start it with --remote-debugging-port=0."
        ) from error
