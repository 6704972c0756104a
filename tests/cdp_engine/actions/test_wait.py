"""`Tab.wait_for`, which matches visible text as the assertions do, and never treats an unread frame as empty."""

import pytest

from cdp_engine import CheckFailed, DeadlineExceeded, InvalidInput

PAGE = """<p>Unsaved changes, 150 results<p>Un<b>done</b><p>über несохранено<p>Total <b>12</b>
<button aria-label=Close>x</button><p hidden>Hidden<p id=host></p><p id=styled></p>
<style>#styled::before { content: 'Generated' }</style>
<script>host.attachShadow({mode: 'closed'}).innerHTML = '<i>In the shadow</i>'</script>"""

VISIBLE = ["unsaved  CHANGES", "150 results", "Undone", "Total 12", "über", "In the shadow", "Generated"]
NOT_VISIBLE = ["Saved", "50 results", "done", "ber", "сохранено", "Hidden", "shad"]


async def test_waits_and_assertions_match_the_same_text(tab, load_html):
    await load_html(PAGE)
    for text in VISIBLE:
        await tab.wait_for(text)
        await tab.verify_text(text)
        with pytest.raises(DeadlineExceeded, match="still there"):
            await tab.wait_for(text_gone=text, seconds=0.01)
    for text in [*NOT_VISIBLE, "Close"]:
        await tab.verify_text(text, not_yet=True)
        with pytest.raises(DeadlineExceeded, match="not appeared"):
            await tab.wait_for(text, seconds=0.01)
    for text in NOT_VISIBLE:
        await tab.wait_for(text_gone=text)


async def test_text_gone_also_checks_accessible_names(tab, load_html):
    await load_html("<progress aria-label=Loading></progress>")
    with pytest.raises(DeadlineExceeded, match="still there"):
        await tab.wait_for(text_gone="Loading", seconds=0.01)


async def test_a_miss_in_a_virtualized_grid_says_that_rows_were_not_searched(tab, load_html):
    await load_html("<table aria-rowcount=300><tr aria-rowindex=1><th>Name<tr aria-rowindex=2><td>Row 2</table>")
    with pytest.raises(DeadlineExceeded, match="not rendered"):
        await tab.wait_for("Row 250", seconds=0.01)
    with pytest.raises(CheckFailed, match="not rendered"):
        await tab.verify_text("Row 250")
    [note] = (await tab.wait_for(text_gone="Row 250")).notes
    assert "not rendered" in note


async def test_text_in_an_unresponsive_frame_is_unknown(tab, load_html, build_iframe):
    snapshot = await load_html(
        build_iframe("<button>Processing</button><script>onmessage = () => { for (;;); }</script>")
    )
    ref = snapshot.rpartition("[ref=")[2].partition("]")[0]
    await tab.evaluate("frames[0].postMessage(0, '*')")
    for target in (None, ref, "frameLocator('iframe').getByRole('button')", "iframe"):
        with pytest.raises(DeadlineExceeded, match="content is unknown"):
            await tab.wait_for(text_gone="Processing", target=target, seconds=0.01)
    with pytest.raises(CheckFailed, match="content is unknown"):
        await tab.verify_text("Paid", not_yet=True)


async def test_wait_uses_visible_text(tab, load_html):
    await load_html("""<p id=busy>Working</p><p id=done hidden>All <b>done</b></p>
        <script>setTimeout(() => { busy.hidden = true; done.hidden = false }, 1200)</script>""")
    await tab.wait_for("All done", text_gone="Working")
    assert (await tab.evaluate("done.hidden")).value is False


async def test_wait_survives_a_navigation(tab, load_html, site):
    await load_html(f"<script>setTimeout(() => location = '{site.add('<h1 id=hi>Welcome</h1>')}', 900)</script>")
    await tab.wait_for(target="#hi")
    assert "Welcome" in await tab.snapshot()


async def test_timeout_error_names_the_condition(tab, load_html):
    await load_html("<p>50 results</p>")
    with pytest.raises(DeadlineExceeded, match='"0 results" has not appeared'):
        await tab.wait_for("0 results", seconds=0.1)
    with pytest.raises(InvalidInput):
        await tab.wait_for()


@pytest.mark.parametrize("method_name", ["wait_for", "click"])
async def test_selector_query_survives_a_navigation(tab, load_html, site, monkeypatch, method_name):
    await load_html("<p>Before")
    world, next_url = tab.page.tree.main.world, site.add("<button id=hi>Hello</button>")
    original_call = world.call

    async def navigate_then_call(call, **options):
        if call.function_name == "queryLocator":
            await tab.page.session.send("Page.navigate", {"url": next_url})
            await tab.page.wait_for_navigation()
        return await original_call(call, **options)

    monkeypatch.setattr(world, "call", navigate_then_call)
    await getattr(tab, method_name)(target="#hi")
    assert tab.url == next_url
