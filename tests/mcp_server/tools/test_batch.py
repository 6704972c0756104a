import re


async def test_a_batch_answers_once_and_stops_at_a_failure(agent, site):
    page = (
        "<input aria-label=Name><button onclick='log.push(1); o.innerHTML = `<a href=#>Next</a>`'>Go</button><p id=o>"
    )
    await agent.call_tool("navigate", url=site.add(page))
    click = {"tool": "browser_click", "arguments": {"target": agent.find_ref("Go")}}
    typing = {"tool": "browser_type", "arguments": {"target": agent.find_ref("Name"), "text": "Ana"}}
    dead = {"tool": "browser_click", "arguments": {"target": "e999"}}

    assert "no step was run" in await agent.call_failing_tool("batch", steps=[click, {"tool": "browser_type"}])
    reply = await agent.call_failing_tool("batch", steps=[typing, click, dead, click])
    assert "Step 3 of 4 (browser_click) failed" in reply
    assert reply.count("### Changes") == 1 and ": Ana" in reply and 'link "Next"' in reply
    assert "[1]" in await agent.call_tool("evaluate", function="log")


async def test_generated_code_is_complete_if_it_fits_and_otherwise_truncated_with_a_notice(agent, site):
    await agent.call_tool("navigate", url=site.add("<textarea></textarea>"))
    step = {"tool": "browser_type", "arguments": {"target": "textarea", "text": "word " * 60}}
    assert (await agent.call_tool("batch", steps=[step] * 16)).count(".fill(") == 16
    reply = await agent.call_tool("batch", steps=[step] * 70)
    assert len(reply.encode()) <= 20_000
    assert re.search(r"\n```\n… \d+ more characters. The reply had no room for the rest of the code", reply)


async def test_results_take_priority_over_the_implicit_snapshot(agent, site):
    read = {"tool": "browser_read"}
    for row_count, expected in ((54, "### Snapshot"), (59, "no room for the page's changes")):
        rows = "".join(f"<p>Row {index}. {'word ' * 19}</p>" for index in range(row_count))
        navigate = {"tool": "browser_navigate", "arguments": {"url": site.add(rows)}}
        reply = await agent.call_tool("batch", steps=[navigate, read, read, read])
        assert len(reply.encode()) <= 20_000
        assert reply.count(f"> Row {row_count - 1}.") == 3 and expected in reply
