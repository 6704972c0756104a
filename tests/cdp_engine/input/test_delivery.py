"""Full Chromium discards input while a browser prompt covers the tab. The headless shell has no such prompts."""

import pytest

from cdp_engine import ActionError, Browser, BrowserOptions

PAGE = """<button id=ask onclick="fetch('/private')">Ask</button><button id=go>Go</button><input>
    <select><option>Lower<option>Upper</select><iframe srcdoc=Inside></iframe>"""
INPUT_ACTIONS = {
    "click": lambda tab: tab.click("#go"),
    "click on a frame": lambda tab: tab.click("iframe"),
    "hover": lambda tab: tab.hover("#go"),
    "key": lambda tab: tab.press_key("Tab"),
    "type slowly": lambda tab: tab.type("input", "a", slowly=True),
    "submit": lambda tab: tab.type("input", "a", submit=True),
    "click at a point": lambda tab: tab.click_at(600, 400),
    "move": lambda tab: tab.move_mouse(600, 410),
    "wheel": lambda tab: tab.wheel(0, 10),
    "drag": lambda tab: tab.drag_between((600, 400), (650, 400)),
    "button down": lambda tab: tab.mouse_down(),
    "button up": lambda tab: tab.mouse_up(),
}


@pytest.fixture
async def tab(tmp_path):
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=tmp_path / "profile")) as browser:
        yield await (await browser.profile_context()).new_tab()


async def test_input_blocked_by_a_browser_prompt_raises(tab, load_html, site):
    site.pages["/private"] = lambda _: (401, {"WWW-Authenticate": "Basic realm=crew"}, "")
    await load_html(PAGE)
    for send_input in INPUT_ACTIONS.values():
        await send_input(tab)
    await tab.click("#ask")  # Settling waits for the request, which the HTTP authentication prompt blocks.
    rejected = []
    for name, send_input in INPUT_ACTIONS.items():
        try:
            await send_input(tab)
        except ActionError as error:
            rejected += [name] if "a prompt of its own" in str(error) else []
    assert rejected == list(INPUT_ACTIONS)


async def test_keys_sent_to_a_pdf_or_a_frame_in_a_closed_shadow_root_succeed(tab, load_html, site):
    frame = "<iframe sandbox srcdoc='<input aria-label=Name autofocus style=width:100%;height:90vh>'></iframe>"
    await load_html(f"<p><template shadowrootmode=closed>{frame}</template></p>")
    await tab.click_at(100, 100)
    await tab.press_key("x")
    assert ": x" in await tab.snapshot()
    pdf = await tab.pdf()
    site.pages["/chart.pdf"] = lambda _: (200, {"Content-Type": "application/pdf"}, pdf)
    await tab.navigate(f"{site.url}/chart.pdf")
    await tab.click_at(600, 400)
    await tab.press_key("ArrowDown")
    assert (await tab.evaluate("document.contentType")).value == "application/pdf"


async def test_input_that_no_listener_can_observe_succeeds(tab, load_html):
    await load_html(
        "<select><option>Lower<option>Upper</select><iframe sandbox srcdoc='<input aria-label=Name>'></iframe>"
    )
    await tab.click("select")
    for key in ("ArrowDown", "Enter"):
        await tab.press_key(key)
    await tab.click("iframe")
    await tab.press_key("Tab")
    await tab.press_key("x")
    snapshot = await tab.snapshot()
    assert '"Upper" [selected]' in snapshot and ": x" in snapshot
