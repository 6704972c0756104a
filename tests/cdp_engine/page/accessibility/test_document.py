"""Incremental refreshes of a document: their results, and the commands that they cost."""

from dataclasses import replace

import pytest

from tests.cdp_engine.page.accessibility.differential import find_mismatches, wait_until_unthrottled
from tests.cdp_engine.page.accessibility.sequences import CallSequence
from tests.support.agent import find_ref

ROWS = "<script>for (let i = 0; i < 2000; i++) document.write(`<p>Item ${i} <a href=/i${i}>view ${i}</a>`)</script>"


@pytest.mark.parametrize("seed", [1, 2, 3])
async def test_incremental_tree_equals_a_fresh_one(tab, site, seed):
    assert await find_mismatches(tab, site, seed, 120) == []


@pytest.fixture
def sent_methods(tab, monkeypatch):
    """The methods of the commands sent on the tab's session."""
    methods, send = [], tab.page.session.send
    monkeypatch.setattr(
        tab.page.session,
        "send",
        lambda method, *args, **kwargs: methods.append(method) or send(method, *args, **kwargs),
    )
    return methods


@pytest.mark.parametrize(
    "change", ["", "i.className = 'a'", "i.value = 'b'", "document.styleSheets[0].insertRule('b {}')"]
)
async def test_full_snapshot_fetches_the_full_tree_only_after_a_change(tab, load_html, sent_methods, change):
    await load_html(f"<style></style><input id=i>{ROWS}")
    await tab.evaluate(change or "0")
    sent_methods.clear()
    assert "Item 1999" in await tab.snapshot(budget=None)
    assert ("Accessibility.getFullAXTree" in sent_methods) == bool(change)


async def test_differential_test_detects_dropped_updates(tab, site, monkeypatch):
    monkeypatch.setattr("cdp_engine.snapshot.ax_tree_cache.AXTreeCache.apply_updates", lambda _cache: None)
    assert await find_mismatches(tab, site, 1, 200)


@pytest.mark.parametrize("filler", ["", ROWS], ids=["small", "large"])
async def test_change_right_after_loading_is_reported(tab, site, filler):
    """Chromium throttles updates after the first fetch."""
    await tab.navigate(site.add(f"<input id=i aria-label=Total><button onclick='i.value=99'>Go</button>{filler}"))
    await tab.click(find_ref((await tab.report(refresh=False)).text, "Go"))
    assert (await tab.report(refresh=False)).text.split("\n")[0].endswith(": 99")


async def test_action_on_a_large_page_fetches_only_the_change(tab, load_html, sent_methods):
    button = find_ref(await load_html(f"<button onclick='textContent=`Done`'>Go</button>{ROWS}"), "Go")
    await wait_until_unthrottled(tab.page)
    sent_methods.clear()
    await tab.click(button)
    assert (await tab.report(refresh=False)).text == f'- <changed> button "Done" [active] [ref={button}]'
    assert "Accessibility.getFullAXTree" not in sent_methods
    assert len(sent_methods) < 50


@pytest.mark.parametrize("reports_updates", [True, False])
async def test_full_tree_is_fetched_if_updates_are_unreliable(tab, load_html, context, sent_methods, reports_updates):
    """The page is large and unthrottled, so that nothing but `reports_tree_updates` can cause a full fetch."""
    button = find_ref(
        await load_html(f"<p id=o>Before</p><button onclick='o.textContent=`After`'>Go</button>{ROWS}"), "Go"
    )
    await wait_until_unthrottled(tab.page)
    context.state.reports_tree_updates = reports_updates
    sent_methods.clear()
    await tab.click(button)
    assert "After" in (await tab.report(refresh=False)).text
    assert ("Accessibility.getFullAXTree" in sent_methods) is not reports_updates


async def test_refs_and_updates_survive_a_relayout_of_a_large_page(tab, load_html):
    responsive_html = "<style>@media (min-width: 500px) { nav { display: none } }</style><nav>Burger</nav>"
    button = find_ref(
        await load_html(f"{responsive_html}<input id=i><button onclick='i.value += 7'>Go</button>{ROWS}"), "Go"
    )
    await tab.emulate(replace(tab.emulation, viewport=(400, 700)))
    assert "Burger" in (await tab.report(refresh=False)).text
    for value in ("7", "77"):
        await tab.click(button)
        assert (await tab.report(refresh=False)).text.endswith(f": {value}")
        await tab.screenshot(full_page=True)


async def test_link_on_a_partially_fetched_page_is_followed(tab, site):
    site.add("<h1>Arrived</h1>", "/i0")
    await tab.navigate(site.add(ROWS))
    await tab.click(find_ref((await tab.report(refresh=False)).text, "view 0"))
    assert "Arrived" in (await tab.report(refresh=False)).text


async def test_menu_shown_by_css_hover_is_reported(tab, load_html):
    await load_html(
        "<style>b{visibility:hidden} p:hover b{visibility:visible}</style><p><a href=#>Help</a> <b>Tip</b></p>"
    )
    await wait_until_unthrottled(tab.page)
    await tab.hover("a")
    assert "Tip" in (await tab.report(refresh=False)).text


@pytest.mark.parametrize(
    "capture", [lambda tab: tab.screenshot(full_page=True), lambda tab: tab.pdf()], ids=["png", "pdf"]
)
async def test_large_page_is_usable_after_a_capture_right_after_loading(tab, site, capture):
    await tab.navigate(site.add(f"<button onclick='textContent=`Done`'>Go</button><small>{ROWS}</small>"))
    button = find_ref((await tab.report(refresh=False)).text, "Go")
    await capture(tab)
    await tab.click(button)
    report = await tab.report(refresh=False)
    assert 'button "Done"' in report.text
    assert "<added>" not in report.text
    assert "Item 1999" in await tab.find("Item 1999")


async def test_random_call_sequence_succeeds(tab, site):
    sequence = CallSequence(tab, site, seed=1)
    await sequence.run(40)
    assert "click_counter" in sequence.calls
