import asyncio

import pytest

from tests.support.servers import wait_for_request


@pytest.mark.parametrize("in_batch", [False, True])
async def test_a_cancelled_call_releases_the_mouse_and_does_not_block_the_next(in_batch, agent, site):
    listeners = "onmousedown = () => { log.push('down'); fetch('/down') }; onmouseup = () => log.push('up')"
    await agent.call_tool("navigate", url=site.add(f"<script>{listeners}</script>"))
    steps = [{"tool": "browser_mouse_down"}, {"tool": "browser_wait_for", "arguments": {"time": 300}}]
    call = asyncio.create_task(
        agent.call_tool("batch", steps=steps)
        if in_batch
        else agent.call_tool("mouse_click_xy", x=9, y=9, delay=5000, clickCount=2)
    )
    await wait_for_request(site, "/down")
    call.cancel()
    assert '["down", "up"]' in await agent.call_tool("evaluate", function="log")
