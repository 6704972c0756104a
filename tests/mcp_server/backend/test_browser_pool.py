import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import httpx
import pytest

from cdp_engine import BrowserOptions
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host
from tests.support.agent import start_agent
from tests.support.raw_cdp import open_connection
from tests.support.servers import (
    connect_agent,
    log_in,
    show_cookies,
    start_http_server,
    start_raw_client,
    wait_for_request,
)
from tests.support.waiting import wait_until

FILE_TRANSFER_PAGE = """<input type=file aria-label=Attach
    onchange="files[0].text().then(text => p.textContent = text)"><p id=p></p>
    <a href="/?download=report.txt&body=figures">Report</a>"""


@pytest.fixture
async def external_browser(tmp_path, monkeypatch):
    """A browser that the server did not launch, listening on a port."""
    monkeypatch.setattr(Host, "can_pass_pipes", False)
    async with open_connection(user_data_dir=tmp_path / "external-profile") as browser:
        browser.port, browser.path = (browser.profile_dir / "DevToolsActivePort").read_text().split()
        yield browser


async def open_page(browser, url):
    await browser.connection.root.send("Target.createTarget", {"url": url})


async def get_page_urls(browser):
    targets = (await browser.connection.root.send("Target.getTargets"))["targetInfos"]
    return {target["url"] for target in targets if target["type"] == "page"}


class TcpProxy:
    """Forwards a port, and can drop its connections."""

    def __init__(self, port):
        self.port, self.writers = port, []

    async def accept(self, reader, writer):
        upstream_reader, upstream_writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.writers += [writer, upstream_writer]
        await asyncio.gather(self.forward(reader, upstream_writer), self.forward(upstream_reader, writer))

    async def forward(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    def drop(self):
        for writer in self.writers:
            writer.transport.abort()


async def test_an_attached_browser_keeps_its_tabs_and_focus_and_keeps_running(external_browser, tmp_path, site):
    page = site.add("""<h1>Their work</h1><script>const own = setTimeout; fetch('/open')
        document.onvisibilitychange = () => document.hidden && fetch('/hidden')
        setInterval(() => setTimeout === own || fetch('/hooked'), 50)</script>""")
    await open_page(external_browser, f"{site.url}/?cookie=user=owner")
    await open_page(external_browser, page)
    await wait_for_request(site, "/open")
    async with start_agent(tmp_path, f"--cdp-endpoint={external_browser.profile_dir}") as agent:
        listing = await agent.call_tool("tabs", action="new", url=f"{site.url}/cookies")
        assert "Cookies: user=owner" in listing
        await agent.call_tool("tabs", action="select", tab="t3")
        assert {"/hidden", "/hooked"}.isdisjoint(path for _, path, _ in site.requests)
        preexisting_tab_id = re.search(rf"(t\d+).*{page}", listing)[1]
        assert "Their work" in await agent.call_tool("snapshot", tab=preexisting_tab_id)
        await wait_for_request(site, "/hooked")
        assert "isolatedContext" in await agent.call_failing_tool("profile", action="switch", mode="isolated")
        assert "keeps running" in await agent.call_tool("close")
        assert page in await agent.call_tool("tabs", action="list")
    assert page in await get_page_urls(external_browser)


async def test_a_preexisting_tab_is_navigated_only_after_it_is_selected(external_browser, tmp_path, site):
    draft = site.add("<h1>Unsaved</h1><script>fetch('/open')</script>")
    await open_page(external_browser, draft)
    await wait_for_request(site, "/open")
    async with start_agent(tmp_path, f"--cdp-endpoint={external_browser.profile_dir}") as agent:
        assert "Unsaved" in await agent.call_tool("snapshot")
        assert "left alone" in await agent.call_tool("navigate", url=f"{site.url}/first")
        await agent.call_tool("navigate", url=f"{site.url}/second")
        assert await get_page_urls(external_browser) == {draft, f"{site.url}/second"}
        await agent.call_tool("tabs", action="select", tab="t1")
        await agent.call_tool("navigate", url=f"{site.url}/third")
        assert await get_page_urls(external_browser) == {f"{site.url}/second", f"{site.url}/third"}


async def test_a_frozen_preexisting_tab_is_left_alone(external_browser, tmp_path, site):
    frozen = site.add("<script>navigator.sendBeacon('/freezing'); for (;;);</script>")
    await open_page(external_browser, frozen)
    await wait_for_request(site, "/freezing")
    async with start_agent(tmp_path, f"--cdp-endpoint=http://127.0.0.1:{external_browser.port}") as agent:
        assert "not responding" in await agent.call_tool("snapshot")
        assert "Cookies: none" in await agent.call_tool("navigate", url=f"{site.other_url}/cookies")
    assert frozen in await get_page_urls(external_browser)


async def test_http_clients_of_an_attached_browser_see_nothing_of_its_owner(external_browser, tmp_path, site):
    await open_page(external_browser, f"{site.url}/?cookie=user=owner&redirect=/home")
    await wait_for_request(site, "/home")
    with start_http_server(tmp_path, f"--cdp-endpoint={external_browser.profile_dir}") as server:
        async with connect_agent(server.url) as agent:
            assert "Cookies: none" in await show_cookies(agent, site)
            assert "/home" not in await agent.call_tool("tabs", action="list")
    assert await get_page_urls(external_browser) == {f"{site.url}/home"}


async def test_a_dropped_connection_fails_the_call_and_the_next_reconnects(external_browser, tmp_path, site):
    proxy = TcpProxy(external_browser.port)
    async with await asyncio.start_server(proxy.accept, "127.0.0.1", 0) as listener:
        endpoint = f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}{external_browser.path}"
        async with start_agent(tmp_path, f"--cdp-endpoint={endpoint}") as agent:
            await log_in(agent, site, "me")
            pending = asyncio.create_task(
                agent.call_failing_tool("evaluate", function="() => fetch('/slow?delay=60000')")
            )
            await wait_for_request(site, "/slow?delay=60000")
            proxy.drop()
            assert "connection to the browser was lost" in await pending
            reply = await show_cookies(agent, site)
            assert "Cookies: user=me" in reply
            assert "get new ids" in reply
    assert sum("/slow" in path for _, path, _ in site.requests) == 1


async def test_two_servers_on_one_browser_do_not_see_each_others_isolated_tabs(external_browser, tmp_path, site):
    endpoint = f"--cdp-endpoint={external_browser.profile_dir}"
    async with (
        start_agent(tmp_path, endpoint) as owner,
        start_agent(tmp_path, endpoint, "--isolated") as isolated_agent,
    ):
        await owner.call_tool("navigate", url=f"{site.url}/own")
        await isolated_agent.call_tool("navigate", url=f"{site.url}/private")
        listing = await owner.call_tool("tabs", action="list")
    assert "/own" in listing and "/private" not in listing


@pytest.fixture
def chromedriver():
    if not shutil.which("chromedriver"):
        pytest.skip("chromedriver is not installed")
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            announcements = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            yield f"http://127.0.0.1:{next(filter(None, announcements))[1]}"
        finally:
            driver.terminate()


def get_sessions(driver):
    return httpx.get(f"{driver}/sessions", trust_env=False).json()["value"]


async def test_a_webdriver_browser_supports_uploads_and_downloads_and_is_released(chromedriver, tmp_path, site):
    (tmp_path / "note.txt").write_text("From the workspace")
    capabilities = '{"goog:chromeOptions": {"args": ["--user-agent=From the Grid"]}}'
    grid = {"SELENIUM_REMOTE_URL": chromedriver, "SELENIUM_REMOTE_CAPABILITIES": capabilities}
    async with start_agent(tmp_path, env=grid) as agent:
        await agent.call_tool("navigate", url=site.add(FILE_TRANSFER_PAGE))
        assert site.requests[0][2]["User-Agent"] == "From the Grid"
        await agent.call_tool("click", target=agent.find_ref("Attach"))
        await agent.call_tool("file_upload", paths=["note.txt"])
        await agent.call_tool("wait_for", text="From the workspace")
        await agent.call_tool("click", target=agent.find_ref("Report"))
        await wait_until((tmp_path / ".cdp-engine/report.txt").exists)
        assert len(get_sessions(chromedriver)) == 1
        await agent.call_tool("close")
        assert get_sessions(chromedriver) == []

        await show_cookies(agent, site)
        os.kill(get_sessions(chromedriver)[0]["capabilities"]["goog:processID"], signal.SIGKILL)
        await wait_until(lambda: not get_sessions(chromedriver))
        assert "are lost" in await show_cookies(agent, site)
    assert get_sessions(chromedriver) == []


@pytest.mark.parametrize("termination", ["terminate", "kill"])
async def test_a_webdriver_session_is_released_however_the_server_ends(termination, chromedriver, tmp_path, site):
    with start_raw_client(tmp_path, env={"SELENIUM_REMOTE_URL": chromedriver}) as client:
        assert "Cookies: none" in client.call_tool("navigate", url=f"{site.url}/cookies")
        getattr(client.process, termination)()
        await wait_until(lambda: not get_sessions(chromedriver))


@pytest.fixture
async def containerized_endpoint(tmp_path, monkeypatch):
    """A browser on a loopback port that, as in a container, has other files than ours in `tmp_path / "private"`."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-Urm", "true"], capture_output=True).returncode:
        pytest.skip("Mount namespaces are not available")
    for name, content in (("private", "local"), ("container", "other"), ("shared", "mount")):
        (tmp_path / name / "album").mkdir(parents=True)
        for path in ("note.txt", "album/note.txt"):
            (tmp_path / name / path).write_text(content)
    (tmp_path / "private/only-here.txt").write_text("local")
    program = choose_browser(BrowserOptions(), Host.current(), headless=False).path
    script = f'mount --bind {tmp_path}/container {tmp_path}/private && exec {program} --no-sandbox "$@"'
    (wrapper := tmp_path / "browser").write_text(f"#!/bin/sh\nexec unshare -Urm sh -c '{script}' sh \"$@\"\n")
    wrapper.chmod(0o755)
    monkeypatch.setattr(Host, "can_pass_pipes", False)
    async with open_connection(executable_path=wrapper, user_data_dir=tmp_path / "external-profile") as browser:
        port, path = (browser.profile_dir / "DevToolsActivePort").read_text().split()
        yield f"ws://127.0.0.1:{port}{path}"


async def test_only_files_that_a_forwarded_browser_shares_are_uploaded(containerized_endpoint, tmp_path, site):
    extra_html = "<input type=file webkitdirectory id=album><p id=zone ondragover='return false'>Zone</p>"
    async with start_agent(tmp_path, f"--cdp-endpoint={containerized_endpoint}") as agent:
        await agent.call_tool("navigate", url=site.add(FILE_TRANSFER_PAGE + extra_html))
        assert "in a container" in await agent.call_failing_tool("drop", target="#zone", paths=["private/note.txt"])
        await agent.call_tool("click", target=agent.find_ref("Attach"))
        for path in ("private/note.txt", "private/only-here.txt"):
            assert "in a container" in await agent.call_failing_tool("file_upload", paths=[path])
        await agent.call_tool("file_upload", paths=["shared/note.txt"])
        await agent.call_tool("wait_for", text="mount")
        await agent.call_tool("click", target="#album")
        assert "in a container" in await agent.call_failing_tool("file_upload", paths=["private/album"])
        await agent.call_tool("file_upload", paths=["shared/album"])


@pytest.mark.parametrize("through_grid", [False, True])
async def test_downloads_are_saved_only_in_a_directory_that_the_browser_shares(
    through_grid, containerized_endpoint, tmp_path, site
):
    site.pages["/session"] = json.dumps(
        {"value": {"sessionId": "s1", "capabilities": {"se:cdp": containerized_endpoint}}}
    )
    environ = (
        {"SELENIUM_REMOTE_URL": site.url} if through_grid else {"PLAYWRIGHT_MCP_CDP_ENDPOINT": containerized_endpoint}
    )
    async with start_agent(tmp_path, "--isolated", "--output-dir=private/output", env=environ) as agent:
        await agent.call_tool("navigate", url=site.add(FILE_TRANSFER_PAGE))
        assert "another machine" in await agent.call_tool("click", target=agent.find_ref("Report"))
    assert not (tmp_path / "container/output").exists()
    async with start_agent(tmp_path, "--isolated", "--output-dir=shared/output", env=environ) as agent:
        await agent.call_tool("navigate", url=site.add(FILE_TRANSFER_PAGE))
        await agent.call_tool("click", target=agent.find_ref("Report"))
        await wait_until((tmp_path / "shared/output/report.txt").exists)
    assert list(tmp_path.rglob(".cdp-engine-probe-*")) == []
    assert (("DELETE", "/session/s1") in [request[:2] for request in site.requests]) == through_grid
