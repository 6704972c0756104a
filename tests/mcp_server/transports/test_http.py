import asyncio
import socket
import subprocess
import uuid

import httpx
import pytest
from mcp import types
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_MODERN_VERSION

from tests.support.agent import SERVER
from tests.support.servers import (
    connect_agent,
    create_initialize_params,
    find_browser_processes,
    log_in,
    show_cookies,
    start_http_server,
    wait_for_request,
)
from tests.support.waiting import wait_until

ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("http")
    with start_http_server(directory) as process:
        process.directory = directory
        yield process


def send_initialize(url, headers=None, revision="2025-06-18"):
    message = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": create_initialize_params(revision)}
    return httpx.post(url, json=message, headers=ACCEPT | (headers or {}), trust_env=False, timeout=30)


class Session:
    """A client of one revision, which the SDK's own cannot be made to speak."""

    def __init__(self, url, revision):
        response = send_initialize(url, revision=revision)
        assert response.json()["result"]["protocolVersion"] == revision
        headers = ACCEPT | {"Mcp-Session-Id": response.headers["Mcp-Session-Id"], "Mcp-Protocol-Version": revision}
        self.url, self.http = url, httpx.Client(headers=headers, trust_env=False, timeout=60)
        self.http.post(url, json={"jsonrpc": "2.0", "method": "notifications/initialized"})

    def navigate(self, url, **options):
        params = {"name": "browser_navigate", "arguments": {"url": url}}
        message = {"jsonrpc": "2.0", "id": uuid.uuid4().hex, "method": "tools/call", "params": params}
        return self.http.post(self.url, json=message, **options).json()["result"]["content"][0]["text"]

    def close(self):
        self.http.delete(self.url)
        self.http.close()


async def test_eight_clients_log_in_at_once_and_each_sees_only_its_own(server, site):
    login = site.add(
        "<form action=/><input name=cookie aria-label=User><input type=hidden name=redirect value=/cookies></form>"
    )
    barrier = asyncio.Barrier(8)

    async def visit(number):
        async with connect_agent(server.url) as agent:
            await agent.call_tool("navigate", url=login)
            await agent.call_tool("type", target=agent.find_ref("User"), text=f"user{number}=yes", submit=True)
            await barrier.wait()
            seen, tabs = await show_cookies(agent, site), await agent.call_tool("tabs", action="list")
            assert len(find_browser_processes(server.directory)) == 1
            await barrier.wait()
            return seen, tabs

    for number, (seen, tabs) in enumerate(await asyncio.gather(*map(visit, range(8)))):
        assert f"Cookies: user{number}=yes" in seen
        assert seen.count("=yes") == 1
        assert tabs.count("/cookies)") == 1
    await wait_until(lambda: not find_browser_processes(server.directory))


def test_sessions_are_isolated_on_every_revision_that_has_them(server, site):
    sessions = {revision: Session(server.url, revision) for revision in HANDSHAKE_PROTOCOL_VERSIONS}
    for revision, session in sessions.items():
        assert "Cookies: none" in session.navigate(f"{site.url}/cookies?cookie=user={revision}")
    for revision, session in sessions.items():
        assert f"Cookies: user={revision}" in session.navigate(f"{site.url}/cookies")
        session.close()


async def test_a_client_without_sessions_has_to_name_itself(server, site):
    async with connect_agent(server.url, mode=LATEST_MODERN_VERSION) as anonymous:
        assert "?client=NAME" in await anonymous.call_failing_tool("navigate", url=site.url)
    assert site.requests == []
    async with (
        connect_agent(f"{server.url}?client=one", mode=LATEST_MODERN_VERSION) as one,
        connect_agent(f"{server.url}?client=two") as two,
    ):
        await log_in(one, site, "one")
        assert "Cookies: none" in await show_cookies(two, site)
        assert "user=one" in await show_cookies(one, site)
        await one.call_tool("close")
        await two.call_tool("close")


async def test_closing_and_switching_leave_other_clients_alone(server, site):
    async with connect_agent(server.url) as busy, connect_agent(server.url) as other:
        await log_in(other, site, "other")
        await log_in(busy, site, "busy")
        await busy.call_tool("profile", action="switch", mode="isolated", keepState=True)
        assert "user=busy" in await show_cookies(busy, site)
        await busy.call_tool("close")
        assert "user=other" in await show_cookies(other, site)


async def test_a_disconnected_client_frees_its_browser_and_is_notified_on_reconnecting(server, site):
    session = Session(server.url, "2025-11-25")
    with session.http.stream("GET", server.url):
        session.navigate(f"{site.url}/?cookie=user=gone")
        with pytest.raises(httpx.ReadTimeout):
            session.navigate(f"{site.url}/?delay=60000", timeout=0.5)
    await wait_until(lambda: not find_browser_processes(server.directory))
    reply = session.navigate(f"{site.url}/cookies")
    assert "Cookies: none" in reply
    assert "connection was lost" in reply
    session.close()


@pytest.mark.parametrize("mode", ["legacy", LATEST_MODERN_VERSION])
async def test_a_cancelled_call_does_not_block_the_next(mode, server, site):
    async with connect_agent(f"{server.url}?client=cancelling", mode=mode) as agent:
        call = asyncio.create_task(agent.call_tool("navigate", url=f"{site.url}/?delay=600000"))
        await wait_for_request(site, "/?delay=600000")
        call.cancel()
        async with asyncio.timeout(30):  # Less than the navigation timeout.
            assert "Cookies: none" in await show_cookies(agent, site)
        await agent.call_tool("close")


async def test_roots_and_large_replies_cross_http(server, site, tmp_path):
    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=tmp_path.as_uri())])

    noise = """<canvas id=c width=1280 height=720></canvas><script>const image = new ImageData(1280, 720)
        image.data.forEach((_, i) => image.data[i] = Math.random() * 256)
        c.getContext('2d').putImageData(image, 0, 0)</script>"""
    async with connect_agent(server.url, list_roots_callback=list_roots) as agent:
        await agent.call_tool("navigate", url=site.add(noise))
        await agent.call_tool("take_screenshot", filename="noise.png")
    assert (tmp_path / "noise.png").stat().st_size > 2**20
    assert agent.result.content[1].type == "image"


def test_other_hosts_and_web_pages_are_refused(server):
    assert send_initialize(server.url, {"Host": "rebound.test"}).status_code == 421
    for origin in ("http://site.test", "http://localhost:1", "null"):
        assert send_initialize(server.url, {"Origin": origin}).status_code == 403
    assert send_initialize(server.url, {"Origin": server.url.removesuffix("/mcp")}).status_code == 200
    assert "streamable HTTP at /mcp" in send_initialize(server.url.replace("/mcp", "/sse")).text


def test_an_oversized_request_is_refused(server):
    assert httpx.post(server.url, json={"text": "x" * 20_000_000}, headers=ACCEPT, trust_env=False).status_code == 413


def test_a_token_and_more_hosts(tmp_path):
    flags = "--host=127.0.0.1", "--allowed-hosts=browser.test"
    with start_http_server(tmp_path, *flags, env={"CDP_ENGINE_TOKEN": "sesame"}) as server:
        assert server.url.startswith("http://127.0.0.1:")
        for headers in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "sesame"}):
            assert send_initialize(server.url, headers).status_code == 401
        for host, status in (("browser.test", 200), ("browser.test:8443", 200), ("other.test", 421)):
            assert send_initialize(server.url, {"Authorization": "Bearer sesame", "Host": host}).status_code == status


async def test_a_shared_context_serves_all_clients_and_none_can_close_it(tmp_path, site):
    with start_http_server(tmp_path, "--shared-browser-context", "--isolated") as shared:
        async with connect_agent(shared.url, mode="legacy") as first:
            await log_in(first, site, "team")
            assert "shared with other clients" in await first.call_failing_tool("close")
            assert "shared with other clients" in await first.call_failing_tool(
                "profile", action="switch", mode="isolated"
            )
        async with connect_agent(shared.url, mode=LATEST_MODERN_VERSION) as second:
            assert "cookie=user=team" in await second.call_tool("tabs", action="list")
            assert "user=team" in await show_cookies(second, site)
        [browser] = find_browser_processes(tmp_path)
    assert not browser.is_running()


async def test_a_chosen_profile_goes_to_one_client_at_a_time(tmp_path, site):
    with start_http_server(tmp_path, "--profile=work") as process:
        async with connect_agent(process.url) as first, connect_agent(process.url) as second:
            await log_in(first, site, "first")
            await first.call_tool("close")
            reply = await show_cookies(second, site)
            assert "Cookies: none" in reply
            assert "Another client is using the persistent profile work" in reply


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = subprocess.run([*SERVER, f"--port={port}"], capture_output=True, text=True)
    assert ended.returncode == 1
    assert f"Cannot listen on localhost, port {port}" in ended.stderr
