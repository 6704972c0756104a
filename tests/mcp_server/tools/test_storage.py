async def test_saving_replaces_only_a_storage_state_file(agent, tmp_path):
    await agent.call_tool("cookie_set", name="sid", value="fresh", domain="example.com")
    earlier_state = tmp_path / "playwright" / ".auth" / "user.json"
    earlier_state.parent.mkdir(parents=True)
    earlier_state.write_text('{"cookies": [{"name": "sid", "value": "stale"}], "origins": []}', encoding="utf-16")
    await agent.call_tool("storage_state", filename="playwright/.auth/user.json")
    assert "fresh" in earlier_state.read_text()

    for content in (
        '{"name": "a package"}',
        '{"origins": ["https://example.com"]}',
        '{"cookies": ["oatmeal"], "origins": ["Scotland"]}',
        '{"cookies": [], "origins": [], "notes": ["keep"]}',
        "[]",
        "print('hello')",
    ):
        (tmp_path / "other.json").write_text(content)
        assert "other.json" in await agent.call_failing_tool("storage_state", filename="other.json")
        assert (tmp_path / "other.json").read_text() == content


async def test_an_unpaired_surrogate_is_saved_whole_and_shown_as_a_replacement_character(agent, site, tmp_path):
    await agent.call_tool(
        "navigate", url=site.add(r"<script>localStorage['k\ud83d'] = localStorage.packed = 'a\ud83d'</script>")
    )
    assert "packed=a\ufffd" in await agent.call_tool("localstorage_list")
    assert "packed=a\ufffd" in await agent.call_tool("localstorage_get", key="packed")
    await agent.call_tool("storage_state", filename="auth.json")
    assert r'"value": "a\ud83d"' in (tmp_path / "auth.json").read_text()
    await agent.call_tool("set_storage_state", filename="auth.json")
