"""HTTP requests to a browser, a Grid or a download site."""

import asyncio
from collections.abc import Mapping

import httpx

from ..errors import LaunchError
from .urls import is_loopback


async def create_http_client(
    url: str, headers: Mapping[str, str] | None = None, *, timeout: float | None
) -> httpx.AsyncClient:
    """A client that uses the environment's proxy, unless `url` is a loopback address."""
    use_proxy = not is_loopback(url)
    try:
        # In a thread, because the constructor reads the CA certificates from disk.
        return await asyncio.to_thread(
            httpx.AsyncClient, headers=headers, timeout=timeout, trust_env=use_proxy, follow_redirects=True
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise LaunchError(f"The proxy in ALL_PROXY, HTTP_PROXY or HTTPS_PROXY cannot be used: {error}") from error


def describe_http_error(error: Exception) -> str:
    """The cause of a failed request, without its URL, which may contain an API key."""
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code} {error.response.reason_phrase}"
    return str(error) or type(error).__name__
