"""The server's records of a session: generated code, the session file and the trace."""

import json
import re

from tests.support.agent import start_agent
from tests.support.waiting import wait_until

FORM = """<input aria-label=Name><input aria-label=Key><input type=password aria-label=Password>
<input aria-label=Code readonly>"""


def build_field(name, value):
    return {"target": f'textbox "{name}"', "type": "textbox", "value": value}


async def test_saved_session_has_completed_steps_and_no_secret(site, tmp_path):
    (tmp_path / ".env").write_text("TOKEN=s3cr3t-value\n")
    flags = "--headless", "--isolated", "--save-session", "--codegen=python", "--secrets=.env"
    async with start_agent(tmp_path, *flags) as agent:
        await agent.call_tool("navigate", url=site.add(FORM) + "?key=s3cr3t-value")
        steps = [
            {
                "tool": "browser_fill_form",
                "arguments": {"fields": [build_field("Key", "TOKEN"), build_field("Password", "abc")]},
            }
        ]
        assert (
            '```python\npage.get_by_role("textbox", name="Key", exact=True).fill(os.environ["TOKEN"])\n'
            'page.get_by_role("textbox", name="Password", exact=True).fill(os.environ["PASSWORD"])\n'
            'page.keyboard.press("Tab")\n```'
        ) in await agent.call_tool("batch", steps=[*steps, {"tool": "browser_press_key", "arguments": {"key": "Tab"}}])
        await agent.call_failing_tool("fill_form", fields=[build_field("Name", "Ann"), build_field("Code", "refused")])
        await agent.call_failing_tool("click", target="e999")
    (file,) = (tmp_path / ".cdp-engine").glob("session-*.json")
    saved = json.loads(file.read_text())
    assert (saved["version"], saved["setup"]["base_url"]) == (1, site.url)
    assert [step.get("url") or step.get("secret") or step.get("key") or step["text"] for step in saved["steps"]] == [
        ["/page0?key=", {"secret": "TOKEN"}], "TOKEN", "PASSWORD", "Tab", "Ann",
    ]  # fmt: skip
    assert "s3cr3t" not in "".join(agent.replies)


async def test_popup_close_is_attributed_to_the_page_or_the_caller(agent, site, tmp_path):
    site.add('<button onclick="setTimeout(() => window.close(), 1000)">Done</button>', "/popup")
    await agent.call_tool("navigate", url=site.add("<button onclick=\"window.open('/popup')\">Open</button>"))
    await agent.call_tool("click", target="button")
    await agent.call_tool("click", tab="t2", target="button")

    async def has_popup_closed():
        return ": t2" not in await agent.call_tool("tabs", action="list")

    await wait_until(has_popup_closed)
    await agent.call_tool("click", target="button")
    close = {"tool": "browser_tabs", "arguments": {"action": "close", "tab": "t3"}}
    await agent.call_tool("batch", steps=[close, {"tool": "browser_hover", "arguments": {"target": "button"}}])
    await agent.call_tool("export_test", filename="a.json")
    steps = json.loads((tmp_path / "a.json").read_text())["steps"]
    assert [(step["tab"], step["action"]) for step in steps if "close" in step["action"]] == [
        ("t2", "wait_for_close"),
        ("t3", "close_tab"),
    ]


async def test_every_export_format_lists_omitted_steps(site, exported_test, tmp_path):
    async with start_agent(
        tmp_path, "--headless", "--isolated", "--save-session", "--caps=testing,network,storage"
    ) as agent:
        await agent.call_tool("route", pattern="**/api", headers=["Authorization: a-login"])
        await agent.call_tool("navigate", url=site.add("<p>Hello"))
        cookie = {"tool": "browser_cookie_set", "arguments": {"name": "sid", "value": "a-login"}}
        status = {"tool": "browser_profile", "arguments": {"action": "status"}}
        await agent.call_failing_tool(
            "batch", steps=[cookie, status, {"tool": "browser_click", "arguments": {"target": "e999"}}]
        )
        (saved,) = (tmp_path / ".cdp-engine").glob("session-*.json")
        assert "a-login" not in await exported_test.export(agent, "Greets")
    caveat = "It leaves out what was done with browser_cookie_set, routes that reach a server, so"
    assert caveat in agent.replies[-1]
    assert f"# {caveat}" in (tmp_path / "test_flow.py").read_text()
    assert f"// {caveat}" in (tmp_path / "flow.spec.ts").read_text()
    for session in ("flow.json", str(saved)):
        exit_code, output = await exported_test.replay(session, "--no-trace")
        assert exit_code == 0 and caveat in output, output


async def test_dialog_stays_with_its_trigger_across_a_route_step(agent, site, tmp_path):
    await agent.call_tool("navigate", url=site.add("<button onclick=\"confirm('Sure?')\">Save</button>"))
    await agent.call_tool("click", target="button")
    await agent.call_tool("route", pattern="**/save", status=500)
    await agent.call_tool("handle_dialog", accept=True)
    await agent.call_tool("export_test", filename="a.py")
    assert re.findall(r"\.(once|click|route)\(", (tmp_path / "a.py").read_text()) == ["once", "click", "route"]


async def test_not_yet_assertion_fails_until_the_feature_exists(agent, dashboard_url, command_runner, tmp_path):
    assert "No steps" in await agent.call_failing_tool("export_test", filename="empty.json")
    await agent.call_tool("navigate", url=dashboard_url)
    await agent.call_tool("verify_element_visible", role="button", accessibleName="Clear", notYet=True)
    assert "language is python" in await agent.call_failing_tool("export_test", filename="a.json", language="python")
    assert "outside the workspace" in await agent.call_failing_tool("export_test", filename="../a.json", reset=True)
    await agent.call_tool("cookie_set", name="a", value="b")
    assert "leaves out what was done with browser_cookie_set" in await agent.call_tool(
        "export_test", filename="a.json", reset=True
    )
    assert "No steps" in await agent.call_failing_tool("export_test")
    assert (await command_runner.replay("a.json", "--timeout=1", "--no-trace"))[0] == 1
    page = tmp_path / "app/index.html"
    page.write_text(page.read_text().replace("</form>", "<button type=reset>Clear</button></form>"))
    assert (await command_runner.replay("a.json"))[0] == 0


async def test_trace_renders_each_call(site, tab, tmp_path):
    (tmp_path / ".env").write_text("TOKEN=s3cr3t-value\n")
    markup = "</pre><img src=x onerror=alert(1)>"
    script = "await fetch('/data?delay=80&status=500&body=no'); console.error(t.value); o.textContent = t.value"
    url = site.add(
        f'{FORM}<input id=t hidden value="{markup}">'
        f'<button onclick="(async () => {{ {script} }})()">Load</button><p id=o>'
    )
    async with start_agent(
        tmp_path, "--headless", "--isolated", "--caps=devtools", "--secrets=.env", "--codegen=none"
    ) as agent:
        assert "browser_start_tracing first" in await agent.call_failing_tool("stop_tracing")
        await agent.call_tool("start_tracing")
        await agent.call_tool("navigate", url=url)
        assert "Playwright code" not in await agent.call_tool("click", target="button")
        await agent.call_failing_tool("type", target="e999", text="never-typed-password")
        await agent.call_tool("type", target='textbox "Key"', text="s3cr3t-value")
        path = tmp_path / re.search(r"\[Trace\]\((.*)\)", await agent.call_tool("stop_tracing"))[1]
    assert not re.search("s3cr3t|never-typed", path.read_text())

    await tab.navigate(path.as_uri())
    click = (await tab.evaluate("element => element.innerText", "#step-2")).value
    for part in ("name: 'Load' }).click()", "What changed", f"[ERROR] {markup}", "=> [500]"):
        assert part in click
    assert re.search(r"Settling waited for\n.*/data", click)
    await tab.verify_text("Ref e999 not found", "#step-3")
    await tab.verify_text("The page shows a secret", "#step-4")
    assert (await tab.evaluate("[...document.images].map(image => image.naturalWidth)")).value == [1280] * 3
    assert [request.url for request in tab.requests()[0]] == [path.as_uri()]


async def test_exported_test_uses_the_server_context_options(site, exported_test, subtests, tmp_path):
    cookie = {"name": "sid", "value": "7", "domain": "127.0.0.1", "path": "/", "expires": -1}
    cookie |= {"httpOnly": False, "secure": False, "sameSite": "Lax"}
    (tmp_path / "auth.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    url = site.add("<button data-qa=go onclick=\"document.cookie = 'went=1'; location = '/cookies'\"></button>")
    flags = "--headless", "--isolated", "--caps=testing", "--storage-state=auth.json", "--test-id-attribute=data-qa"
    async with start_agent(tmp_path, *flags) as agent:
        await agent.call_tool("navigate", url=url)
        assert "getByTestId('go')" in await agent.call_tool("click", target="button")
        await agent.call_tool("verify_text_visible", text="Cookies: sid=7; went=1")
        await agent.call_tool("tabs", action="new", isolatedContext="anonymous", url=f"{site.url}/cookies")
        await exported_test.export(agent, "Starts logged in")

    def get_last_cookie_header():
        return [headers["Cookie"] for _, path, headers in site.requests if path == "/cookies"][-1]

    recorded = get_last_cookie_header()
    for name in exported_test.filenames:
        with subtests.test(name):
            site.requests.clear()
            await exported_test.assert_passes(name)
            assert get_last_cookie_header() == recorded
