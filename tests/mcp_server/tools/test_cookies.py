async def test_cookies_are_set_listed_and_deleted(agent, site):
    assert "Give domain" in await agent.call_failing_tool("cookie_set", name="a", value="1")
    await agent.call_tool("navigate", url=site.add("Home"))
    await agent.call_tool("cookie_set", name="sid", value="here", httpOnly=True, sameSite="Strict", expires=4e9)
    await agent.call_tool("cookie_set", name="sid", value="there", domain=".shop.example.com", path="/cart")
    assert "sid=here" in await agent.call_tool("navigate", url=f"{site.url}/cookies")
    assert "httpOnly: True, secure: False, sameSite: Strict" in await agent.call_tool("cookie_get", name="sid")
    for cookie_filter in ({"domain": "example.com"}, {"path": "/cart"}):
        listed = await agent.call_tool("cookie_list", **cookie_filter)
        assert "sid=there" in listed and "sid=here" not in listed
    assert "No cookies" in await agent.call_tool("cookie_list", domain="ample.com")

    assert "must be secure" in await agent.call_failing_tool("cookie_set", name="sid", value="new", sameSite="None")
    assert "semicolon" in await agent.call_failing_tool("cookie_set", name="sid", value="a;b")
    assert "deleted: 1" in await agent.call_tool("cookie_delete", name="sid", domain="shop.example.com")
    listed = await agent.call_tool("cookie_list")
    assert "sid=here" in listed and "there" not in listed
    await agent.call_tool("cookie_delete", name="sid")
    assert "no cookie" in await agent.call_tool("cookie_get", name="sid")
