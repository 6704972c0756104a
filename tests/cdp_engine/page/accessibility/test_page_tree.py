"""A frame that was not read is reported as unknown, never as empty."""

import pytest

from cdp_engine.injected import api
from cdp_engine.page.accessibility.document import Document

BLOCKS_ON_MESSAGE = "<p>Card declined</p><script>onmessage = () => { for (;;); }</script>"


def get_unread_reasons(tab):
    return [document.unread_reason for document in tab.page.tree.get_unread_documents()]


@pytest.mark.parametrize(("depth", "expected"), [(16, []), (17, ["is nested too deeply to be read"])])
async def test_deeply_nested_frame_is_shown_or_marked(tab, load_html, build_iframe, depth, expected):
    html = "<p>Innermost</p>"
    for _ in range(depth):
        html = build_iframe(html, cross_site=False)
    await load_html(html)
    assert (expected[0] if expected else "Innermost") in await tab.snapshot(budget=None)
    assert get_unread_reasons(tab) == expected


async def test_busy_frame_is_unread(tab, load_html, build_iframe):
    await load_html(build_iframe(BLOCKS_ON_MESSAGE))
    assert get_unread_reasons(tab) == []
    await tab.evaluate("frames[0].postMessage(0, '*')")
    await tab.snapshot()
    assert get_unread_reasons(tab) == ["is not answering"]


async def test_frame_that_becomes_busy_during_its_read_is_unread(tab, load_html, build_iframe, monkeypatch):
    await load_html("<h1>Checkout</h1>" + build_iframe(BLOCKS_ON_MESSAGE))
    refresh = Document.refresh

    async def block_then_refresh(document, mode):
        if document.frame.parent_id:
            document.session.send("Runtime.evaluate", {"expression": "onmessage()"})
        await refresh(document, mode)

    monkeypatch.setattr(Document, "refresh", block_then_refresh)
    monkeypatch.setattr("cdp_engine.page.accessibility.page_tree._FRAME_READ_TIMEOUT", 0.5)
    assert "Checkout" in await tab.snapshot()
    assert get_unread_reasons(tab) == ["is not answering"]


async def test_frame_that_navigates_during_its_read_is_read_again(tab, load_html, site, build_iframe, monkeypatch):
    await load_html(build_iframe("<p>First</p>", cross_site=False))
    refresh, urls = Document.refresh, [site.add("<p>Second</p>")]

    async def navigate_then_refresh(document, mode):
        if document.frame.parent_id and urls:
            await document.session.send("Page.navigate", {"url": urls.pop(), "frameId": document.frame.id})
            assert await tab.page.wait_until(lambda: not document.is_current and document.frame.is_loaded, 10)
        await refresh(document, mode)

    monkeypatch.setattr(Document, "refresh", navigate_then_refresh)
    assert "Second" in await tab.snapshot()


async def test_frame_that_failed_to_load_is_not_unread(tab, load_html, site):
    await load_html(
        "<meta http-equiv=Content-Security-Policy content=\"frame-src 'none'\">" + f"<iframe src={site.url}>"
    )
    assert "could not be loaded" in await tab.snapshot()
    assert get_unread_reasons(tab) == []


async def test_call_in_one_frame_keeps_the_handles_of_another(tab, load_html, build_iframe):
    await load_html(build_iframe("<p>Inner</p>", cross_site=False))
    main, inner = tab.page.tree.main, tab.page.tree.get_child_documents(tab.page.tree.main)[0]
    handles = await inner.world.get_temporary_handles([inner.ax_cache.nodes[inner.ax_cache.root_id].children[0]])
    await main.world.call(api.find_viewport_elements(include_priority=False))
    assert await inner.world.call(api.get_visible_text(*handles)) == "Inner"
