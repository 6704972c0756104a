"""Events that the page's content does not show: a suppressed print dialog, and a cancelled call's navigation."""

import asyncio
import threading

import pytest

from tests.support.waiting import wait_until

PRINT_SCRIPTS = {
    "window": "print()",
    "command": "document.execCommand('Print')",
    "frame": "frames[0].print()",
    "sandboxed frame": "frames[1].print()",
    "blank popup": "const popup = window.open(); popup.document.write('Receipt'); popup.print(); popup.close()",
    "popup": "window.open('/?body=<script>print()</script>')",
}


@pytest.mark.parametrize("script", PRINT_SCRIPTS.values(), ids=PRINT_SCRIPTS)
async def test_print_is_reported_once_in_the_notes(tab, load_html, script):
    await load_html(f"""<button onclick="{script}">Print</button><input type=checkbox><iframe srcdoc=A></iframe>
        <iframe sandbox="allow-same-origin allow-modals" srcdoc=B></iframe>""")
    outcome = await tab.click("button")
    assert ["print dialog was suppressed" in note for note in outcome.notes] == [True]
    assert outcome.pending == []
    assert (await tab.click("input")).notes == []


async def test_page_gets_the_events_of_a_cancelled_print_dialog(tab, load_html):
    await load_html("<script>onbeforeprint = onafterprint = event => log.push(event.type)</script>")
    assert (await tab.evaluate("print(), log")).value == ["beforeprint", "afterprint"]


@pytest.mark.parametrize("tool", ["navigate", "click"])
async def test_next_reply_reports_the_navigation_of_a_cancelled_call(agent, site, tool):
    is_requested, may_respond = threading.Event(), threading.Event()

    def respond_when_allowed(_request):
        is_requested.set()
        may_respond.wait(30)
        return 200, {"Content-Type": "text/html"}, "<h1>Landed</h1>"

    site.pages["/slow"] = respond_when_allowed
    await agent.call_tool("navigate", url=site.add("<a href=/slow>Go</a>"))
    arguments = {"url": f"{site.url}/slow"} if tool == "navigate" else {"target": "a"}
    call = asyncio.create_task(agent.call_tool(tool, **arguments))
    await wait_until(is_requested.is_set)
    call.cancel()
    await asyncio.wait([call])
    assert "cancelled" not in await agent.call_tool(
        "console_messages"
    )  # It gets the tab once the cancelled call has ended.
    may_respond.set()
    reply = await agent.call_tool("snapshot")
    assert "Landed" in reply
    assert f"was cancelled, but the tab still navigated to {site.url}/slow" in reply
    assert "cancelled" not in await agent.call_tool("navigate", url=site.add("Other"))


async def test_navigation_that_committed_before_the_cancellation_is_reported(tab, site):
    url = site.add("<img src='/?delay=60000'>")
    call = asyncio.create_task(tab.navigate(url))
    assert await tab.page.wait_until(lambda: tab.url == url, 30)
    call.cancel()
    await asyncio.wait([call])
    assert tab.report_events().events == [f"An earlier call was cancelled, but the tab still navigated to {url}"]
