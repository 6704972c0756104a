async def test_emulated_media_is_cleared_by_a_value_that_the_schema_allows(agent):
    tool = next(tool for tool in (await agent.client.list_tools()).tools if tool.name == "browser_emulate_media")
    names = [name for name, schema in tool.input_schema["properties"].items() if "default" in schema.get("enum", ())]
    assert len(names) == 5
    query = "() => ['print', '(forced-colors: active)'].map(query => matchMedia(query).matches)"
    await agent.call_tool("emulate_media", media="print", forcedColors="active")
    assert "[true, true]" in await agent.call_tool("evaluate", function=query)
    await agent.call_tool("emulate_media", **dict.fromkeys(names, "default"))
    assert "[false, false]" in await agent.call_tool("evaluate", function=query)
