"""Storage states, through the MCP server."""

import json
import stat
import sys

from tests.cdp_engine.browser.storage.databases import DUMP, build_put_script, build_token_state
from tests.support.agent import start_agent

TOKEN_PAGE = "<script>document.write('Token: ' + localStorage.token)</script>"


async def test_the_storage_state_flag_and_tools(tmp_path, site):
    (tmp_path / "start.json").write_text(json.dumps(build_token_state(site, "first")))
    (tmp_path / "broken.json").write_text("{")
    page = site.add(TOKEN_PAGE)
    async with start_agent(
        tmp_path, "--headless", "--isolated", "--caps=storage", "--storage-state=start.json"
    ) as agent:
        assert "Token: first" in await agent.call_tool("navigate", url=page)
        await agent.call_tool("localstorage_set", key="token", value="second")
        await agent.call_tool("storage_state", filename="saved state.json")
        assert "broken.json" in await agent.call_failing_tool("set_storage_state", filename="broken.json")
        await agent.call_tool("localstorage_clear")
        await agent.call_tool("cookie_clear")
        await agent.call_tool("set_storage_state", filename="saved state.json")
        assert "Token: second" in await agent.call_tool("navigate", url=page)
        assert "sid=first" in await agent.call_tool("navigate", url=f"{site.url}/cookies")
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "saved state.json").stat().st_mode) == 0o600


async def test_the_tools_save_and_carry_over_indexed_db_and_list_omissions(tmp_path, site):
    async with start_agent(tmp_path, "--headless", "--isolated", "--caps=storage") as agent:
        await agent.call_tool("navigate", url=site.add("App"))
        await agent.call_tool("evaluate", function=build_put_script("{user: 'alice', avatar: new Blob(['x'])}"))
        reply = await agent.call_tool("storage_state", filename="auth.json")
        assert "IndexedDB databases: 1" in reply and 'Keys: "avatar"' in reply
        reply = await agent.call_tool("profile", action="switch", name="work", keepState=True)
        assert "Not everything was carried over" in reply and 'Keys: "avatar"' in reply
        assert "alice" in await agent.call_tool("evaluate", function=DUMP)
        await agent.call_tool("evaluate", function=build_put_script("{user: 'bob'}"))
        await agent.call_tool("set_storage_state", filename="auth.json")
        assert "alice" in await agent.call_tool("evaluate", function=DUMP)
