"""A secret is redacted according to its source, and other text stays readable."""

import json
from urllib.parse import unquote

from tests.support.agent import start_agent

LOGIN_FORM = """<form action=/runs><input type=password name=code aria-label=Code><button>Log in</button></form>"""


async def test_common_password_is_redacted_only_in_its_field_code_and_url(agent, site):
    site.add("<h1>Latest contest results</h1><button>Run the test</button>", "/runs")
    await agent.call_tool("navigate", url=site.add(LOGIN_FORM))
    reply = await agent.call_tool("type", target="input", text="test", submit=True)
    assert "Latest contest results" in reply and "Run the test" in reply
    assert "fill(process.env['PASSWORD']!)" in reply and "/runs?code=••••••••" in reply


async def test_common_secret_is_redacted_only_in_its_text_field(site, tmp_path):
    (tmp_path / ".env").write_text("PIN=4711\nNODE_ENV=test\n")
    async with start_agent(tmp_path, "--headless", "--isolated", "--secrets=.env") as agent:
        await agent.call_tool("navigate", url=site.add("<input aria-label=Digits><p>Latest order: 947110</p>"))
        assert "4711" not in await agent.call_tool("type", target="input", text="PIN")
        snapshot = await agent.call_tool("snapshot")
        assert "Latest order: 947110" in snapshot and snapshot.count("4711") == 1
        assert ": visible" in await agent.call_tool("type", target="input", text="visible")


async def test_password_typed_into_a_revealed_field_becomes_a_variable(agent, site):
    await agent.call_tool(
        "navigate", url=site.add("<input id=p type=password><button onclick=\"p.type='text'\">Show</button>")
    )
    await agent.call_tool("click", target="button")
    assert "process.env['PASSWORD']" in await agent.call_tool("type", target="input", text="sesame")
    await agent.call_tool("verify_value", target="input", value="sesame")
    await agent.call_failing_tool("verify_value", target="input", value="other")
    assert "sesame" not in "".join(agent.replies)


async def test_password_in_a_url_is_redacted_in_every_reply(agent, site):
    url = site.add("<a href=next>Next</a><script>console.error(document.URL)</script>")
    await agent.call_tool("navigate", url=url.replace("//", "//ann:pw-1@"))
    await agent.call_tool("tabs", action="list")
    await agent.call_tool("find", text="Next")
    await agent.call_tool("network_requests", static=True)
    await agent.call_tool("console_messages")
    assert "ann:••••••••@" in agent.replies[0] and "pw-1" not in "".join(agent.replies)


async def test_credentials_in_urls_and_storage_become_variables(agent, site, exported_test, subtests):
    url = site.add(
        "<button onclick=\"fetch('/sent?' + encodeURIComponent(localStorage.user))"
        ".then(() => textContent = 'Sent')\">Send</button>"
    )
    stored = json.dumps({"accessToken": "it's-9f8e7d6c"})
    await agent.call_tool("navigate", url=f"{url}?api_key=5b4a3210&sort=name")
    await agent.call_tool("localstorage_set", key="user", value=stored)
    await agent.call_tool("localstorage_set", key="theme", value="midnight")
    await agent.call_tool("click", target="button")
    await agent.call_tool("verify_text_visible", text="Sent")
    exported = await exported_test.export(agent, "Signed in")
    assert "API_KEY, USER_SECRET" in agent.replies[-1]
    assert "9f8e7d6c" not in exported and "5b4a3210" not in exported
    assert exported.count("midnight") == exported.count("sort=name") == 3
    for name in exported_test.filenames:
        with subtests.test(name):
            site.requests.clear()
            await exported_test.assert_passes(name, API_KEY="5b4a3210", USER_SECRET=stored)
            paths = {unquote(path) for _, path, _ in site.requests}
            assert {"/page0?api_key=5b4a3210&sort=name", f"/sent?{stored}"} <= paths
