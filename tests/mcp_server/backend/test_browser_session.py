import asyncio
from contextlib import suppress

import psutil

from tests.support.agent import start_agent
from tests.support.servers import ISOLATED, find_browser_processes, log_in, show_cookies, wait_for_request
from tests.support.waiting import wait_until

ORDER_BUTTON = "<button onclick=\"fetch('/order'); fetch('/slow?delay=60000')\">Order</button>"


def count_orders(site):
    return sum(path == "/order" for _, path, _ in site.requests)


async def start_long_wait(agent, workspace):
    """Return the task of a call that is in its wait, which would outlast the test."""
    steps = [
        {"tool": "browser_snapshot", "arguments": {"filename": "started.yml"}},
        {"tool": "browser_wait_for", "arguments": {"time": 300}},
    ]
    task = asyncio.create_task(agent.call_failing_tool("batch", steps=steps))
    await wait_until((workspace / "started.yml").exists)
    return task


async def test_a_killed_browser_fails_the_call_and_the_next_says_what_was_lost(agent, site, tmp_path):
    await log_in(agent, site, "me")
    waiting = await start_long_wait(agent, tmp_path)
    find_browser_processes(tmp_path)[0].kill()
    assert "killed by signal 9" in await waiting
    reply = await show_cookies(agent, site)
    assert "Cookies: none" in reply
    assert "tabs, cookies and storage are lost" in reply

    await agent.call_tool("navigate", url=site.add(ORDER_BUTTON))
    button = agent.find_ref("Order")
    clicking = asyncio.create_task(agent.call_failing_tool("click", target=button))
    await wait_for_request(site, "/order")
    find_browser_processes(tmp_path)[0].kill()
    assert "killed by signal 9" in await clicking
    assert "are lost" in await agent.call_failing_tool("click", target=button)
    assert "lost" not in await show_cookies(agent, site)
    assert count_orders(site) == 1


async def test_a_crashed_tab_fails_the_call_and_is_replaced(agent, site, tmp_path):
    await log_in(agent, site, "me")
    waiting = await start_long_wait(agent, tmp_path)
    renderers = []
    for process in find_browser_processes(tmp_path)[0].children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "--type=renderer" in " ".join(process.cmdline()):
                process.kill()
                renderers.append(process)
    assert "crashed" in await waiting
    # One of them is Chromium's spare, which the next tab would get until its death has been noticed.
    await wait_until(lambda: not any(process.is_running() for process in renderers))
    reply = await show_cookies(agent, site)
    assert "user=me" in reply
    assert "had crashed" in reply


async def test_a_hung_tab_blocks_no_other_and_is_replaced(agent, site):
    await agent.call_tool("navigate", url=site.add("<button onclick=\"fetch('/order'); for (;;);\">Hang</button>"))
    await agent.call_tool("tabs", action="new", url=f"{site.other_url}/cookies")
    hanging = asyncio.create_task(
        agent.client.call_tool("browser_click", {"target": agent.find_ref("Hang"), "tab": "t1"})
    )
    assert "Cookies: none" in await agent.call_tool("snapshot", tab="t2")
    assert "not responding" in (await hanging).content[0].text
    assert "was replaced" in await show_cookies(agent, site, tab="t1")
    assert count_orders(site) <= 1


async def test_an_idle_browser_is_closed_but_not_during_a_call(tmp_path, site):
    async with start_agent(tmp_path, *ISOLATED, "--idle-timeout=1000") as agent:
        steps = [("navigate", {"url": site.add("Active")}), ("wait_for", {"time": 1.5}), ("snapshot", {})]
        batch = [{"tool": f"browser_{name}", "arguments": arguments} for name, arguments in steps]
        assert "Active" in await agent.call_tool("batch", steps=batch)
        await wait_until(lambda: not find_browser_processes(tmp_path))
        assert "after 1 s without a call" in await show_cookies(agent, site)
