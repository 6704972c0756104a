import base64
import json

from tests.support.agent import start_agent
from tests.support.servers import ISOLATED, find_browser_processes


def write_config(directory, config):
    (directory / "config.json").write_text(json.dumps(config))
    return "--config=config.json"


async def test_launch_options_reach_the_browser_and_secrets_stay_out_of_the_config(tmp_path, site):
    def proxy(request):
        if request.headers["Proxy-Authorization"] == f"Basic {base64.b64encode(b'me:hush-proxy').decode()}":
            return 200, {"Content-Type": "text/html"}, "Through the proxy"
        return 407, {"Proxy-Authenticate": 'Basic realm="proxy"'}, ""

    site.pages["/proxied"] = proxy
    launch = {
        "args": ["--api-key=hush-switch"],
        "ignoreDefaultArgs": ["--mute-audio"],
        "env": {"MARK": "hush-variable"},
        "chromiumSandbox": False,
        "proxy": {"server": site.url, "username": "me", "password": "hush-proxy", "bypass": "<-loopback>,localhost"},
    }
    config = write_config(tmp_path, {"browser": {"launchOptions": launch}, "secrets": {"KEY": "hush-secret"}})
    async with start_agent(tmp_path, *ISOLATED, config, "--caps=config", "--timeout-action=1234") as agent:
        assert "Through the proxy" in await agent.call_tool("navigate", url=f"{site.url}/proxied")
        await agent.call_tool("navigate", url=f"{site.other_url}/direct")
        assert {f"{site.url}/proxied", "/direct"} <= {path for _, path, _ in site.requests}
        [browser] = find_browser_processes(tmp_path)
        switches = set(" ".join(browser.cmdline()).split())
        assert {"--api-key=hush-switch", "--no-sandbox", "--headless"} <= switches
        assert "--mute-audio" not in switches

        shown = await agent.call_tool("get_config")
        assert "hush" not in shown
        shown = json.loads(shown.removeprefix("### Result"))
        assert (shown["timeouts"]["action"], shown["browser"]["isolated"], shown["secrets"]) == (1234, True, "<hidden>")


async def test_a_wrong_proxy_password_is_tried_once(tmp_path, site):
    site.pages["/proxied"] = lambda _request: (407, {"Proxy-Authenticate": 'Basic realm="proxy"'}, "")
    proxy = f"--proxy-server={site.url.replace('//', '//me:wrong@')}", "--proxy-bypass=<-loopback>"
    async with start_agent(tmp_path, *ISOLATED, *proxy) as agent:
        assert "407" in await agent.try_tool("navigate", url=f"{site.url}/proxied")
    assert sum("Proxy-Authorization" in headers for _, _, headers in site.requests) == 1


async def test_the_launch_uses_the_configured_executable_environment_and_timeout(tmp_path):
    silent = tmp_path / "silent"
    silent.write_text('#!/bin/sh\necho "I was given $MARK" >&2\nexec /bin/sleep 300\n')
    silent.chmod(0o700)
    launch = {"executablePath": "silent", "timeout": 1000, "env": {"MARK": "a mark"}}
    async with start_agent(
        tmp_path, *ISOLATED, write_config(tmp_path, {"browser": {"launchOptions": launch}})
    ) as agent:
        failure = await agent.call_failing_tool("snapshot")
    assert "did not answer in 1 s" in failure
    assert "I was given a mark" in failure


async def test_timeouts_budgets_and_formats_take_effect(tmp_path, site):
    flags = """--timeout-action=1500 --timeout-navigation=2000 --timeout-settle=300 --action-budget=600
        --reply-budget=3000 --snapshot-format=playwright --snapshot-boxes --console-level=error
        --test-id-attribute=data-qa --redact-url-params=key --image-responses=only --vision"""
    page = """<button data-qa=slow onclick="fetch('/?delay=60000')">Slow</button><button disabled>Off</button>
        <a href="/next?key=hush">Next</a><script>console.warn('mild'); console.error('grave')
        document.write('<p>A line of text</p>'.repeat(500))</script>"""
    async with start_agent(tmp_path, *ISOLATED, *flags.split()) as agent:
        assert len(await agent.call_tool("navigate", url=site.add(page))) < 1200
        snapshot = await agent.call_tool("snapshot")
        assert 1200 < len(snapshot.encode()) <= 3000
        assert "[box=" in snapshot
        assert "/url: " in snapshot
        assert "key=[redacted]" in snapshot
        messages = await agent.call_tool("console_messages")
        assert ("grave" in messages, "mild" in messages) == (True, False)
        assert "Still going on" in await agent.call_tool("click", target="getByTestId('slow')")
        assert "Waited 1.5 s" in await agent.call_failing_tool("click", target="[disabled]")
        await agent.call_tool("mouse_move_xy", x=1, y=1)
        await agent.call_tool("take_screenshot")
        assert [part.type for part in agent.result.content] == ["image"]
        assert " 2 s" in await agent.call_failing_tool("navigate", url=f"{site.url}/?delay=60001")


async def test_no_snapshots_and_unrestricted_files(tmp_path):
    (tmp_path / "page.html").write_text("<h1>From a file</h1>")
    async with start_agent(tmp_path, *ISOLATED, "--snapshot-mode=none", "--allow-unrestricted-file-access") as agent:
        assert "From a file" not in await agent.call_tool("navigate", url=(tmp_path / "page.html").as_uri())
        assert "From a file" in await agent.call_tool("snapshot")
