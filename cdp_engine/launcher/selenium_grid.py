"""A browser session on a Selenium Grid, or on any W3C WebDriver server that starts Chromium."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import httpx

from ..errors import LaunchError
from ..protocol import Json
from ..protocol.http import create_http_client, describe_http_error
from ..protocol.urls import is_loopback, strip_url_secrets, validate_url
from ..utils.headers import to_ascii_headers
from ..utils.tasks import spawn_background_task
from .attach import attach_to_browser
from .browser_connection import BrowserConnection
from .grid_watchdog import run_grid_watchdog
from .options import BrowserOptions
from .switches import get_common_switches

_JSON_HEADERS = {"Content-Type": "application/json; charset=utf-8"}  # A Grid rejects JSON that names no charset.
_QUEUE_TIMEOUT = 330.0  # Above a Grid's default queue timeout of 300 s, so that the Grid's own error is reported.
_REQUEST_TIMEOUT = 10.0
_KEEPALIVE_INTERVAL = 60.0

logger = logging.getLogger(__name__)


async def connect_to_grid(options: BrowserOptions, cleanup: AsyncExitStack) -> BrowserConnection:
    assert options.selenium_url
    grid_url = options.selenium_url.rstrip("/")
    validate_url(grid_url, "The Selenium Grid's address", "http", "https")
    headers = to_ascii_headers(options.selenium_headers)
    client = await cleanup.enter_async_context(
        await create_http_client(grid_url, _JSON_HEADERS | headers, timeout=_REQUEST_TIMEOUT)
    )
    watchdog_stack = await cleanup.enter_async_context(AsyncExitStack())  # Unwinds after the session is deleted.
    # The Grid may grant a session after the caller is cancelled, so the request completes and is then undone.
    request = spawn_background_task(_create_session(client, grid_url, build_capabilities(options)))
    cleanup.push_async_callback(_delete_session, client, grid_url, request)
    session = await asyncio.shield(request)
    await watchdog_stack.enter_async_context(run_grid_watchdog(_get_session_url(grid_url, session), headers))
    cleanup.callback(spawn_background_task(_keep_alive(client, _get_session_url(grid_url, session))).cancel)

    capabilities = session.get("capabilities") or {}
    endpoint = get_cdp_endpoint(capabilities, grid_url)
    browser = await attach_to_browser(replace(options, cdp_endpoint=endpoint, cdp_headers=headers), cleanup)
    return replace(browser, kind="grid")


def build_capabilities(options: BrowserOptions) -> Json:
    is_edge = (options.channel or "").startswith("msedge")
    name, vendor_key = ("MicrosoftEdge", "ms:edgeOptions") if is_edge else ("chrome", "goog:chromeOptions")
    vendor_options = dict(options.selenium_capabilities.get(vendor_key, {}))
    # The node's user is unknown, and in a container it can seldom create a sandbox.
    sandbox = () if options.sandbox else ("--no-sandbox",)
    options = replace(options, args=(*options.args, *vendor_options.get("args", ())))
    vendor_options["args"] = get_common_switches(options, *sandbox, headless=options.headless is not False)
    # With "ignore", the driver does not handle dialogs.
    defaults = {"browserName": name, "unhandledPromptBehavior": "ignore"}
    return {**defaults, **options.selenium_capabilities, vendor_key: vendor_options}


def get_cdp_endpoint(capabilities: Json, grid_url: str) -> str:
    vendor_options = capabilities.get("goog:chromeOptions") or capabilities.get("ms:edgeOptions") or {}
    address = vendor_options.get("debuggerAddress")
    url = capabilities.get("se:cdp") or (address and f"http://{address}")
    if not url:
        raise LaunchError("The Grid's session offers no CDP address. It needs a node with Chrome, Chromium or Edge.")
    validate_url(url, "The CDP address of the Grid's session", "ws", "wss", "http", "https")
    endpoint = urlsplit(url)
    if is_loopback(url) and not is_loopback(grid_url):  # "localhost" refers to the node, not to this machine.
        host = urlsplit(grid_url).hostname or ""
        endpoint = endpoint._replace(netloc=f"{f'[{host}]' if ':' in host else host}:{endpoint.port or 80}")
    return endpoint.geturl()


async def _create_session(client: httpx.AsyncClient, grid_url: str, capabilities: Json) -> Json:
    error_prefix = f"The Selenium Grid at {strip_url_secrets(grid_url)} gave no browser"
    body = {"capabilities": {"alwaysMatch": capabilities}}
    try:
        response = await client.post(f"{grid_url}/session", json=body, timeout=_QUEUE_TIMEOUT)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise LaunchError(f"{error_prefix}: {describe_http_error(error)}. Check the Grid's URL.") from error
    try:
        session: Json = response.json()["value"]
        if "sessionId" not in session:
            raise LaunchError(f"{error_prefix}: {session['message'][:500]}")
    except (ValueError, LookupError, TypeError) as error:
        raise LaunchError(f"{error_prefix}: its HTTP {response.status_code} reply is not WebDriver's.") from error
    return session


async def _keep_alive(client: httpx.AsyncClient, session_url: str) -> None:
    """A Grid ends a session that gets no WebDriver commands, however busy its CDP connection is."""
    while True:
        await asyncio.sleep(_KEEPALIVE_INTERVAL)
        with suppress(httpx.HTTPError):
            await client.get(f"{session_url}/timeouts")


async def _delete_session(client: httpx.AsyncClient, grid_url: str, request: asyncio.Task[Json]) -> None:
    try:
        session = await asyncio.wait_for(request, _REQUEST_TIMEOUT)
        await client.delete(_get_session_url(grid_url, session))
    except LaunchError:
        pass  # No session was created.
    except (TimeoutError, httpx.HTTPError) as error:
        logger.warning(
            "The Grid session was not deleted, and will last until its timeout: %s", describe_http_error(error)
        )


def _get_session_url(grid_url: str, session: Json) -> str:
    return f"{grid_url}/session/{session['sessionId']}"
