"""A document that is sandboxed without scripts is usable, and the injected scripts log no console errors in it."""

import pytest

from tests.support.agent import find_ref

FORM = """<!doctype html><details><summary>More</summary>Extra</details><input aria-label=Name>
    <select aria-label=Size><option>Small<option>Large</select><p style=cursor:pointer>Card</p>
    <a style="display:block;margin-top:2000px" href="/?body=Arrived">Next</a>"""


@pytest.mark.parametrize("placement", ["page", "frame", "cross-site frame"])
async def test_actions_work_and_leave_the_console_empty(tab, site, placement):
    site.pages["/form"] = lambda _: (200, {"Content-Type": "text/html", "Content-Security-Policy": "sandbox"}, FORM)
    url = f"{site.other_url if placement == 'cross-site frame' else site.url}/form"
    await tab.navigate(url if placement == "page" else site.add(f"<iframe src={url}></iframe>"))
    snapshot = await tab.snapshot()
    outcomes = [
        await tab.click(find_ref(snapshot, "More")),
        await tab.type(find_ref(snapshot, "Name"), "Ann"),
        await tab.press_key("a"),
        await tab.select(find_ref(snapshot, "Size"), ["Large"]),
        await tab.hover(find_ref(snapshot, "Next")),
        await tab.scroll("up"),
    ]
    await tab.screenshot(full_page=True)
    changed = await tab.snapshot()
    assert all(text in changed for text in ("Extra", "Anna", "Card", '"Large" [selected]'))
    outcomes.append(await tab.click(find_ref(snapshot, "Next")))
    assert "Arrived" in await tab.snapshot()
    assert [outcome.pending for outcome in outcomes] == [[]] * len(outcomes)
    assert tab.console_messages("debug", all_pages=True)[0] == []
