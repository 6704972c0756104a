import pytest

from tests.support.agent import start_agent
from tests.support.servers import ISOLATED, connect_agent, start_http_server

POLL_STATUS = """<p id=output></p><script>
    setInterval(async () => output.textContent = await (await fetch('/status')).text(), 100)</script>"""
WAIT_ARGUMENTS = {"text": "Finished", "time": 30}


async def call_with_progress(agent, site, name, arguments):
    """A page with `POLL_STATUS` shows "Finished" only once a progress notification has arrived."""

    async def on_progress(*_):
        site.pages["/status"] = "Finished"

    result = await agent.client.call_tool(name, arguments, progress_callback=on_progress)
    assert not result.is_error, result
    return result


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_a_long_call_sends_progress_on_stdio(site, tmp_path, mode):
    async with start_agent(tmp_path, *ISOLATED, mode=mode) as agent:
        await agent.call_tool("navigate", url=site.add(POLL_STATUS))
        await call_with_progress(agent, site, "browser_wait_for", WAIT_ARGUMENTS)


@pytest.mark.parametrize("query", ["", "?client=ann"], ids=["session", "no session"])
async def test_a_long_call_sends_progress_over_http(site, tmp_path, query):
    with start_http_server(tmp_path) as server:
        async with connect_agent(server.url + query) as agent:
            await agent.call_tool("navigate", url=site.add(POLL_STATUS))
            await call_with_progress(agent, site, "browser_wait_for", WAIT_ARGUMENTS)


async def test_a_streamed_reply_leaves_out_an_image_that_would_exceed_the_event_size(site, tmp_path):
    noise = """<canvas id=c width=1200 height=700></canvas><script>const image = new ImageData(1200, 700);
    for (const index of image.data.keys()) image.data[index] = Math.random() * 256;
    c.getContext('2d').putImageData(image, 0, 0)</script>"""
    steps = [{"tool": "browser_wait_for", "arguments": WAIT_ARGUMENTS}, {"tool": "browser_take_screenshot"}]

    with start_http_server(tmp_path) as server:
        async with connect_agent(f"{server.url}?client=ann") as agent:
            await agent.call_tool("navigate", url=site.add(noise + POLL_STATUS))
            result = await call_with_progress(agent, site, "browser_batch", {"steps": steps})
    assert ["only in their files" in part.text for part in result.content] == [True]
