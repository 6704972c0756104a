"""A page's lifecycle: popups and their openers, hangs and crashes."""

import pytest

from cdp_engine import DialogOpen, PageHung, TargetGone

OPENERS = {
    "link": "<a id=go target=_blank href='{}'>Go</a>",
    "slow": "<button id=go onclick=\"window.open('{}?delay=700')\">Go</button>",
    "no opener": "<button id=go onclick=\"window.open('{}', '', 'noopener')\">Go</button>",
    "form": "<form target=_blank method=post action='{}'><button id=go>Go</button></form>",
    "blank at first": """<button id=go onclick="const w = window.open();
        fetch('/?delay=200').then(() => w.location = '{}')">Go</button>""",
}


@pytest.mark.parametrize("html", OPENERS.values(), ids=OPENERS)
async def test_popup_is_reported_after_its_navigation_commits(tab, load_html, site, context, html):
    url = site.add("<h1>Popup</h1>").replace(site.url, site.other_url)
    await load_html(html.format(url))
    outcome = await tab.click("#go")
    popup = context.tabs[1]
    assert (outcome.opened, outcome.pending) == ([popup.id], []) and popup.url.startswith(url)
    assert "Popup" in await popup.snapshot()


@pytest.mark.parametrize(
    "click_options", [{"button": "middle"}, {"modifiers": ["ControlOrMeta"]}], ids=["middle", "modifier"]
)
async def test_link_opens_in_the_background(tab, load_html, context, click_options):
    await load_html("<a href='/?body=Later'>Go</a>")
    assert (await tab.click("a", **click_options)).opened == [context.tabs[1].id]
    assert "Later" in await context.tabs[1].snapshot()


async def test_popup_written_by_its_opener_is_readable(tab, load_html, context):
    await load_html("<button onclick=\"window.open().document.write('<h1>Receipt</h1>')\">Go</button>")
    assert not (await tab.click("button")).pending
    assert "Receipt" in await context.tabs[1].snapshot()


async def test_popup_updates_its_opener_and_closes_itself(tab, load_html, site, context):
    url = site.add("<button onclick=\"opener.out.value = 'Signed in'; window.close()\">Allow</button>")
    await load_html(f"<button onclick=\"window.open('{url}')\">Go</button><output id=out></output>")
    await tab.click("button")
    popup = context.tabs[1]
    assert popup.opener is tab
    await popup.click("button")
    assert "Signed in" in (await tab.report()).text
    with pytest.raises(TargetGone):
        await popup.wait_for("never")


async def test_dialog_in_a_popup_does_not_hang_its_opener(tab, load_html, site, context):
    await load_html(f"<button onclick=\"window.open('{site.add('<script>alert(7)</script>')}')\">Go</button>")
    assert (await tab.click("button")).opened
    popup = context.tabs[1]
    assert popup.dialog.message == "7"
    with pytest.raises(DialogOpen, match=popup.id):
        await tab.snapshot()
    await popup.handle_dialog(True)
    assert "Go" in await tab.snapshot()


async def test_hung_tab_raises_and_is_replaced(tab, load_html):
    await load_html("<button onclick='for (;;);'>Freeze</button>")
    with pytest.raises(PageHung):
        await tab.click("button")
    assert "Well" in await load_html("<h1>Well</h1>")


async def test_crashed_tab_raises_and_is_replaced(tab, load_html):
    await load_html("<h1>Home</h1>")
    tab.page.session.send("Page.crash")
    with pytest.raises(TargetGone, match="crashed"):
        await tab.wait_for("never", seconds=30)
    assert "Well" in await load_html("<h1>Well</h1>")
