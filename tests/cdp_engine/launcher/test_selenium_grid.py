import asyncio
import json
import os
import threading

import pytest

from cdp_engine.errors import LaunchError
from cdp_engine.launcher.connect import connect_browser
from cdp_engine.launcher.options import BrowserOptions
from cdp_engine.launcher.selenium_grid import build_capabilities, get_cdp_endpoint
from tests.support.raw_cdp import evaluate_in_new_page, open_connection

REAL_GRID = os.environ.get("CDP_ENGINE_TEST_GRID")

SESSION_WITHOUT_CDP = 200, json.dumps({"value": {"sessionId": "s1", "capabilities": {}}}).encode()


@pytest.mark.skipif(not REAL_GRID, reason="CDP_ENGINE_TEST_GRID names no Selenium Grid")
async def test_a_real_grid_creates_two_sessions_in_turn():
    for _ in range(2):  # On a Grid with one slot, the second session needs the first one deleted.
        async with open_connection(selenium_url=REAL_GRID) as browser:
            assert await evaluate_in_new_page(browser, "6 * 7") == 42


async def test_a_session_without_a_cdp_url_is_deleted(mock_server):
    mock_server.routes["/session"] = SESSION_WITHOUT_CDP
    with pytest.raises(LaunchError, match="no CDP address"):
        await connect_browser(BrowserOptions(selenium_url=mock_server.url, selenium_headers={"X-Key": "k"}))
    assert [(method, path, headers["X-Key"]) for method, path, headers in mock_server.requests] == [
        ("POST", "/session", "k"),
        ("DELETE", "/session/s1", "k"),
    ]
    assert "charset=utf-8" in mock_server.requests[0][2]["Content-Type"]


async def test_a_session_created_after_a_cancellation_is_deleted(mock_server):
    request_received, cancelled = threading.Event(), threading.Event()

    def grant_late():
        request_received.set()
        cancelled.wait()
        return SESSION_WITHOUT_CDP

    mock_server.routes["/session"] = grant_late
    connect_task = asyncio.create_task(connect_browser(BrowserOptions(selenium_url=mock_server.url)))
    await asyncio.to_thread(request_received.wait)
    connect_task.cancel()
    cancelled.set()
    with pytest.raises(asyncio.CancelledError):
        await connect_task
    assert mock_server.requests[-1][:2] == ("DELETE", "/session/s1")


@pytest.mark.parametrize(
    ("body", "cause"), [(b'{"value": {"message": "No free node"}}', "No free node"), (b"<html>", "not WebDriver's")]
)
async def test_a_failed_session_request_reports_the_grids_message(body, cause, mock_server):
    mock_server.routes["/session"] = 500, body
    with pytest.raises(LaunchError, match=cause):
        await connect_browser(BrowserOptions(selenium_url=mock_server.url))


@pytest.mark.parametrize(
    ("capabilities", "endpoint"),
    [
        (
            {"se:cdp": "ws://node.test:4444/cdp", "goog:chromeOptions": {"debuggerAddress": "x:1"}},
            "ws://node.test:4444/cdp",
        ),
        ({"se:cdp": "ws://localhost:5555/cdp"}, "ws://grid.test:5555/cdp"),
        ({"ms:edgeOptions": {"debuggerAddress": "localhost:9222"}}, "http://grid.test:9222"),
    ],
)
def test_a_loopback_cdp_url_is_rewritten_to_the_grids_host(capabilities, endpoint):
    assert get_cdp_endpoint(capabilities, "http://grid.test:4444/wd/hub") == endpoint


def test_the_users_capabilities_are_kept():
    extra = {"platformName": "linux", "goog:chromeOptions": {"args": ["--lang=de"], "binary": "/opt/chrome"}}
    capabilities = build_capabilities(BrowserOptions(selenium_capabilities=extra))
    assert (capabilities["platformName"], capabilities["goog:chromeOptions"]["binary"]) == ("linux", "/opt/chrome")
    assert {"--lang=de", "--headless"} <= set(capabilities["goog:chromeOptions"]["args"])
