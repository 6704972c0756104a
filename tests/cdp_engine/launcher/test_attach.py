import json
import os
import signal
import socket

import pytest
from websockets.asyncio.server import serve

from cdp_engine.errors import InvalidInput, LaunchError, TargetGone
from cdp_engine.launcher.host import Host
from tests.support.raw_cdp import evaluate_in_new_page, open_connection, open_page_session


@pytest.fixture
async def remote_browser(tmp_path, monkeypatch):
    """A browser on a port, with the user data directory of the chrome channel."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(Host, "can_pass_pipes", False)
    async with open_connection(user_data_dir=tmp_path / "google-chrome") as browser:
        port, path = (browser.profile_dir / "DevToolsActivePort").read_text().split()
        browser.http, browser.ws = f"http://127.0.0.1:{port}", f"ws://127.0.0.1:{port}{path}"
        yield browser


async def test_every_form_of_endpoint_attaches_and_leaves_the_browser_running(remote_browser, mock_server, monkeypatch):
    for variable in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(variable, mock_server.url)
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    for endpoint in (
        remote_browser.ws,
        remote_browser.http,
        str(remote_browser.profile_dir),
        "chrome",
        "remote-debugging://chrome",
    ):
        async with open_connection(cdp_endpoint=endpoint) as browser:
            assert (browser.kind, browser.pid, browser.headless, browser.version) == (
                "attached",
                None,
                True,
                remote_browser.version,
            )
    assert await evaluate_in_new_page(remote_browser, "1 + 1") == 2
    assert mock_server.requests == []


async def test_headers_reach_the_endpoint_and_large_messages_are_received(remote_browser, mock_server):
    mock_server.routes["/pool/json/version?key=1"] = (
        200,
        json.dumps({"webSocketDebuggerUrl": remote_browser.ws}).encode(),
    )
    async with open_connection(cdp_endpoint=f"{mock_server.url}/pool?key=1", cdp_headers={"X-Key": "k"}) as browser:
        assert len(await evaluate_in_new_page(browser, "'z'.repeat(5e6)")) == 5_000_000
    assert mock_server.requests[0][2]["X-Key"] == "k"


async def test_a_lost_connection_fails_pending_calls(remote_browser):
    async with open_connection(cdp_endpoint=remote_browser.ws) as browser:
        tab = await open_page_session(browser)
        pending = tab.send("Runtime.evaluate", {"expression": "new Promise(() => {})", "awaitPromise": True})
        os.kill(remote_browser.pid, signal.SIGKILL)
        with pytest.raises(TargetGone, match="connection to the browser was lost"):
            await pending


@pytest.mark.parametrize("scheme", ["http", "ws"])
async def test_an_http_error_is_reported_without_the_api_key(scheme, mock_server):
    endpoint = f"{scheme}://127.0.0.1:{mock_server.server_port}/?token=hush"
    with pytest.raises(LaunchError, match=f"127.0.0.1:{mock_server.server_port}") as raised:
        async with open_connection(cdp_endpoint=endpoint, cdp_headers={"X-Key": "k"}):
            pass
    assert "hush" not in str(raised.value)
    assert mock_server.requests[0][2]["X-Key"] == "k"


async def test_an_outdated_browser_is_refused(remote_browser, monkeypatch):
    monkeypatch.setattr("cdp_engine.launcher.versions.MIN_MAJOR_VERSION", 9999)
    with pytest.raises(LaunchError, match=f"{remote_browser.version}, and Chromium 9999 or newer is required"):
        async with open_connection(cdp_endpoint=remote_browser.ws):
            pass


async def test_an_unresponsive_endpoint_times_out():
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(LaunchError, match="did not answer"):
        async with open_connection(cdp_endpoint=f"ws://127.0.0.1:{listener.getsockname()[1]}", cdp_timeout=0.1):
            pass


@pytest.mark.parametrize("option", ["cdp_endpoint", "selenium_url"])
@pytest.mark.parametrize(
    "address", ["http://[::1", "http://127.0.0.1:99999/?key=hush", "http://", "me:hush@127.0.0.1", "hush" * 100]
)
async def test_a_malformed_url_is_rejected_without_its_api_key(option, address):
    with pytest.raises(InvalidInput, match="http://") as raised:
        async with open_connection(**{option: address}):
            pass
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize(("option", "scheme"), [("cdp", "http"), ("cdp", "ws"), ("selenium", "http")])
async def test_a_header_is_trimmed_or_refused_without_its_value(option, scheme, mock_server):
    address = {"cdp_endpoint" if option == "cdp" else "selenium_url": mock_server.url.replace("http", scheme)}
    for value, error in (("hush\nhush", InvalidInput), ("hush €", InvalidInput), ("hush\n", LaunchError)):
        with pytest.raises(error) as raised:
            async with open_connection(**address, **{f"{option}_headers": {"X-Key": value}}):
                pass
        assert "hush" not in str(raised.value)
    assert [headers["X-Key"] for _, _, headers in mock_server.requests] == ["hush"]


async def test_a_websocket_that_does_not_speak_cdp_is_rejected():
    async def greet_and_echo(socket):
        await socket.send('{"type": "hello"}')
        await socket.send(await socket.recv())
        await socket.wait_closed()

    async with serve(greet_and_echo, "127.0.0.1", 0) as server:
        with pytest.raises(LaunchError, match="is not a CDP endpoint"):
            async with open_connection(cdp_endpoint=f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"):
                pass
