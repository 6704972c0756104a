from contextlib import asynccontextmanager

import httpx2
from mcp.client.streamable_http import streamable_http_client

from tests.support.agent import start_agent
from tests.support.servers import (
    ISOLATED,
    connect_agent,
    find_browser_processes,
    log_in,
    show_cookies,
    start_http_server,
)

STORES_NOTE = "<script>document.write('had ' + localStorage.note); localStorage.note = 'kept'</script>"


async def test_switching_with_keep_state_merges_into_the_new_profile(tmp_path, site):
    async with start_agent(tmp_path, "--headless", "--user-data-dir=my data") as agent:
        await agent.call_tool("navigate", url=f"{site.url}/?cookie=old=login")
        assert "already" in await agent.call_tool("profile", action="switch", mode="persistent")
        assert "were closed" in await agent.call_tool("profile", action="switch", mode="isolated")
        assert "Cookies: none" in await show_cookies(agent, site)

        await log_in(agent, site, "new")
        await agent.call_tool("navigate", url=site.add(STORES_NOTE))
        await agent.call_tool("resize", width=500, height=400)
        await agent.call_tool(
            "tabs", action="new", url=f"{site.url}/cookies?cookie=user=visitor", isolatedContext="visitor"
        )
        await agent.call_tool("tabs", action="select", index=0)
        reply = await agent.call_tool("profile", action="switch", mode="persistent", keepState=True)
        assert "had kept" in reply
        assert "my data" in reply
        assert "500" in await agent.call_tool("evaluate", function="innerWidth")
        seen = await show_cookies(agent, site)
        assert "old=login" in seen
        assert "user=new" in seen
        assert "Cookies: user=visitor" in await agent.call_tool("tabs", action="select", index=1)
        assert len(find_browser_processes(tmp_path)) == 1


async def test_a_failed_switch_loses_nothing(tmp_path, site):
    async with (
        start_agent(tmp_path, "--headless", "--profile=busy") as holder,
        start_agent(tmp_path, *ISOLATED) as agent,
    ):
        await holder.call_tool("navigate", url=site.url)
        await log_in(agent, site, "me")
        await agent.call_tool("navigate", url=site.add("<button onclick=\"textContent='Still here'\">Go</button>"))
        assert "already in use" in await agent.call_failing_tool(
            "profile", action="switch", name="busy", keepState=True
        )
        assert "cannot name a profile" in await agent.call_failing_tool("profile", action="switch", name="../up")
        assert "Give the mode" in await agent.call_failing_tool("profile", action="switch")
        assert "Still here" in await agent.call_tool("click", target=agent.find_ref("Go"))
        assert "isolated" in await agent.call_tool("profile", action="status")
        assert "user=me" in await show_cookies(agent, site)


async def test_without_a_token_only_the_configured_profile_is_available(tmp_path):
    for name in ("private", "work"):
        (tmp_path / ".cache/profiles" / name).mkdir(parents=True)
    with start_http_server(tmp_path) as server:
        async with connect_agent(server.url) as agent:
            assert "Persistent profiles: none" in await agent.call_tool("profile", action="list")
            for arguments in ({"name": "private"}, {"name": "new"}, {"mode": "persistent"}):
                assert "--token" in await agent.call_failing_tool("profile", action="switch", **arguments)
    with start_http_server(tmp_path, "--profile=work") as server:
        async with connect_agent(server.url) as agent:
            assert "Persistent profiles: work." in await agent.call_tool("profile", action="list")
            assert "--token" in await agent.call_failing_tool("profile", action="switch", name="private")
            for arguments in ({"name": "work"}, {"mode": "persistent"}):
                await agent.call_tool("profile", action="switch", mode="isolated")
                assert "persistent profile work" in await agent.call_tool("profile", action="switch", **arguments)
    assert sorted(path.name for path in (tmp_path / ".cache/profiles").iterdir()) == ["private", "work"]


async def test_with_a_token_any_free_profile_is_available(tmp_path):
    @asynccontextmanager
    async def connect_with_token(url):
        async with (
            httpx2.AsyncClient(headers={"Authorization": "Bearer sesame"}, timeout=60, trust_env=False) as http,
            connect_agent(streamable_http_client(url, http_client=http)) as agent,
        ):
            yield agent

    with start_http_server(tmp_path, env={"CDP_ENGINE_TOKEN": "sesame"}) as server:
        async with connect_with_token(server.url) as first, connect_with_token(server.url) as second:
            await first.call_tool("profile", action="switch", name="work")
            await first.call_tool("close")
            assert "Persistent profiles: work." in await second.call_tool("profile", action="list")
            assert "Another client is using" in await second.call_failing_tool("profile", action="switch", name="work")
