import pytest

from mcp_server.backend.client_registry import ClientRegistry
from mcp_server.backend.dispatcher import dispatch_call
from mcp_server.backend.response_renderer import render_response
from mcp_server.backend.tool_registry import ToolRegistry
from mcp_server.config import load_settings
from mcp_server.tools import TOOLS
from tests.support.waiting import wait_until

FILE_URL = "/?download=report.csv&body=1,2"


@pytest.mark.parametrize(
    "script",
    [
        f"popup.document.body.innerHTML = '<h1>Receipt</h1>'; popup.location = location.origin + '{FILE_URL}'",
        f"popup.document.write('Receipt'); popup.document.close(); popup.location = location.origin + '{FILE_URL}'",
        f"popup.document.body.innerHTML = `<a download href=${{location.origin}}{FILE_URL}>Receipt</a>`;"
        "popup.document.links[0].click()",
    ],
    ids=["innerHTML", "write", "link"],
)
async def test_a_popup_that_its_opener_filled_stays_open_after_a_download(agent, site, tmp_path, script):
    await agent.call_tool(
        "navigate", url=site.add(f"<button onclick=\"const popup = window.open(''); {script}\">Go</button>")
    )
    await agent.call_tool("click", target="button")
    await wait_until((tmp_path / ".cdp-engine/report.csv").exists)
    await agent.call_tool("tabs", action="list")
    assert "Downloaded report.csv" in "".join(agent.replies)
    assert "Receipt" in await agent.call_tool("snapshot", tab="t2")
    assert "".join(agent.replies).count("Downloaded report.csv") == 1


@pytest.mark.parametrize(
    "script", [f"window.open('{FILE_URL}')", f"window.open('').location = location.origin + '{FILE_URL}'"]
)
async def test_an_empty_popup_is_closed_and_its_download_is_the_openers(agent, site, script):
    await agent.call_tool("navigate", url=site.add(f'<button onclick="{script}">Go</button>'))
    assert "Downloaded report.csv" in await agent.call_tool("click", target="button")
    assert "t2" not in await agent.call_tool("tabs", action="list")


@pytest.fixture
async def in_process_client(tmp_path):
    """Lets a test close a tab without a tool call, as the user does."""
    settings = load_settings(["--headless", "--isolated"], {})
    clients = ClientRegistry(settings)
    yield clients.ensure_session("test", [tmp_path])
    await clients.close()


async def call_tool(client, name, **arguments):
    return render_response(await dispatch_call(client, ToolRegistry(TOOLS, ()), f"browser_{name}", arguments))


async def test_the_next_reply_says_that_the_user_closed_a_tab(in_process_client):
    client = in_process_client
    for _ in range(3):
        await call_tool(client, "tabs", action="new")
    assert "was closed" not in await call_tool(client, "tabs", action="close", tab="t2")
    await client.tabs.current.close()
    reply = await call_tool(client, "snapshot")
    assert "Tab t3 was closed since the last reply" in reply and "The current tab is now t1" in reply
    await client.tabs.current.close()
    reply = await call_tool(client, "snapshot")
    assert "Tab t1 was closed since the last reply" in reply and "No tab was left open" in reply
    assert "was closed" not in await call_tool(client, "snapshot")
