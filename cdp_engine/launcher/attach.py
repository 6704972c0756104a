"""Attaching to a running browser. Closing the connection leaves that browser running."""

import asyncio
from contextlib import AsyncExitStack

from ..errors import LaunchError, ProtocolError, TargetGone
from ..protocol import Connection
from ..protocol.urls import strip_url_secrets
from ..protocol.websocket import WebSocketTransport
from ..protocol.wire_log import open_wire_log
from ..utils.headers import to_ascii_headers
from .browser_connection import BrowserConnection
from .discovery import resolve_websocket_url
from .options import BrowserOptions
from .versions import check_version


async def attach_to_browser(options: BrowserOptions, cleanup: AsyncExitStack) -> BrowserConnection:
    assert options.cdp_endpoint
    headers = to_ascii_headers(options.cdp_headers)
    wire_log = await open_wire_log(cleanup)
    try:
        async with asyncio.timeout(options.cdp_timeout or None):
            url = await resolve_websocket_url(options.cdp_endpoint, headers)
            transport = await WebSocketTransport.connect(url, headers)
            cleanup.push_async_callback(transport.aclose)
            connection = Connection(transport, wire_log=wire_log)
            cleanup.callback(connection.close)
            version = await connection.root.send("Browser.getVersion", timeout=float("inf"))
    except TimeoutError as error:
        raise LaunchError(
            f"The CDP endpoint did not answer in {options.cdp_timeout:g} s. "
            "If the browser is asking whether to allow the connection, allow it."
        ) from error
    except (TargetGone, ProtocolError) as error:
        raise LaunchError(
            f"{strip_url_secrets(url)} is not a CDP endpoint: Browser.getVersion failed. {error}"
        ) from error
    if not {"product", "userAgent"} <= version.keys():
        raise LaunchError(f"{strip_url_secrets(url)} is not a CDP endpoint: Browser.getVersion returned no version.")
    check_version(str(version["product"]), f"The browser at {strip_url_secrets(url)}")
    return BrowserConnection(
        connection=connection,
        kind="attached",
        shares_disk=False,  # A loopback port may be forwarded from a container or another machine.
        headless="Headless" in version["userAgent"],
        version=version["product"],
        user_agent=version["userAgent"],
        cleanup=cleanup,
    )
