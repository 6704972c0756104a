import asyncio

from tests.support.servers import find_browser_processes, wait_for_request


async def test_calls_on_different_tabs_overlap(agent, site):
    page = site.add("""<p id=output></p><script>channel = new BroadcastChannel('test')
        channel.onmessage = () => output.textContent = 'Received'</script>""")
    for _ in range(2):
        await agent.call_tool("tabs", action="new", url=page)
    steps = [
        {"tool": "browser_evaluate", "arguments": {"function": "() => { fetch('/started') }"}},
        {"tool": "browser_wait_for", "arguments": {"text": "Received", "time": 30}},
    ]
    # The first call is already running, and can succeed only if the second one runs before it ends.
    first_call = asyncio.create_task(agent.call_tool("batch", steps=steps, tab="t1"))
    await wait_for_request(site, "/started")
    await agent.call_tool("evaluate", function="() => channel.postMessage(1)", tab="t2")
    await first_call


async def test_ten_calls_at_once_start_one_browser_and_each_act_once(agent, site, tmp_path):
    page = site.add('<button onclick="log.push(1)">Add</button>')
    await asyncio.gather(*(agent.call_tool("navigate", url=page) for _ in range(10)))
    await asyncio.gather(*(agent.call_tool("click", target="button") for _ in range(10)))
    assert "Result\n10\n" in await agent.call_tool("evaluate", function="log.length")
    assert (await agent.call_tool("tabs", action="list")).count(page) == 1
    assert len(find_browser_processes(tmp_path)) == 1
