from tests.support.servers import log_in


async def test_an_index_that_contradicts_the_tab_closes_neither(agent):
    for _ in range(2):
        await agent.call_tool("tabs", action="new")
    assert "has index 1, not 0" in await agent.call_failing_tool("tabs", action="close", tab="t2", index=0)
    assert "t1" in await agent.call_tool("tabs", action="close", tab="t2", index=1)


async def test_isolated_contexts_have_their_own_cookies(agent, site):
    await log_in(agent, site, "main")
    url = f"{site.url}/cookies"
    assert "Cookies: none" in await agent.call_tool(
        "tabs", action="new", url=f"{url}?cookie=user=b", isolatedContext="b"
    )
    reply = await agent.call_tool("tabs", action="new", url=url, isolatedContext="b")
    assert "Cookies: user=b" in reply
    assert 'isolated context "b": t2, t3' in reply
    assert "Cookies: user=main" in await agent.call_tool("tabs", action="new", url=url)
    assert "only with the action new" in await agent.call_failing_tool("tabs", action="close", isolatedContext="b")
    await agent.call_tool("close")
    assert "Cookies: none" in await agent.call_tool("tabs", action="new", url=url, isolatedContext="b")
