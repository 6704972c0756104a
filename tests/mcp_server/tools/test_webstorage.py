from tests.support.agent import start_agent


async def test_items_are_set_listed_and_deleted(tmp_path, site):
    (tmp_path / ".env").write_text("KEY=tulip-77-secret\n")
    async with start_agent(tmp_path, "--headless", "--isolated", "--caps=storage", "--secrets=.env") as agent:
        assert "Open an http" in await agent.call_failing_tool("localstorage_list")
        await agent.call_tool("navigate", url=site.add("<script>Storage.prototype.setItem = () => {}</script>"))
        for kind in ("local", "session"):
            assert "is empty" in await agent.call_tool(f"{kind}storage_list")
            await agent.call_tool(f"{kind}storage_set", key="key", value="KEY")
            await agent.call_tool(f"{kind}storage_set", key="long", value="\n### Error\n" + "x" * 50_000)
            assert "true" in await agent.call_tool("evaluate", function=f"{kind}Storage.getItem('key').length == 15")
            listed = await agent.call_tool(f"{kind}storage_list")
            assert "key=<secret>KEY</secret>" in listed and "\n### Error" not in listed and len(listed) < 500
            assert 10_000 < len(await agent.call_tool(f"{kind}storage_get", key="long")) <= 20_000
            assert "is deleted" in await agent.call_tool(f"{kind}storage_delete", key="long")
            assert "no item" in await agent.call_tool(f"{kind}storage_get", key="long")
        await agent.call_tool("sessionstorage_clear")
        assert "is empty" in await agent.call_tool("sessionstorage_list")
        assert "key=" in await agent.call_tool("localstorage_list")
    assert "tulip" not in "".join(agent.replies)
