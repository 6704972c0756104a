"""A search lists the frames that it could not read. Markdown and diffs also treat their content as unknown."""

import pytest

pytestmark = pytest.mark.anyio

CONTENT = "<p>Card declined</p><button>Pay</button>"


def block_frame(tab):
    """Blocks the frame's process until the script is terminated through the returned session."""
    [document] = tab.page.tree.get_child_documents(tab.page.tree.main)
    document.session.send("Runtime.evaluate", {"expression": "for (;;);"})
    return document.session


async def test_unresponsive_frame_is_reported_as_unread(format_tab, site, build_iframe):
    tab = format_tab
    await tab.navigate(site.add("<h1>Checkout</h1>" + build_iframe(CONTENT, "title=Payment")))
    await tab.snapshot()
    session = block_frame(tab)
    text = (await tab.report()).text
    assert "is not answering" in text
    assert "<removed>" not in text
    for query in ("Card declined", "Checkout"):
        assert 'Not searched: iframe "Payment" [ref=' in await tab.find(query)
    assert await tab.markdown() == "# Checkout\n\n(Not read: this frame is not answering.)"

    await session.send("Runtime.terminateExecution")
    await session.send("Runtime.evaluate", {"expression": "0"})
    text = (await tab.report()).text
    assert text.startswith('- <reread> iframe "Payment"')
    assert "Card declined" in text
    assert "<added>" not in text


async def test_deeply_nested_frame_is_reported_as_unread(agent, site, build_iframe):
    html = CONTENT
    for _ in range(17):
        html = build_iframe(html, cross_site=False)
    await agent.call_tool("navigate", url=site.add(html))
    assert "which is nested too deeply to be read" in await agent.call_tool("find", text="Card declined")
    assert "Not read: this frame is nested too deeply" in await agent.call_tool("read")
