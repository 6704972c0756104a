import pytest

from cdp_engine import Browser, BrowserOptions, ContextOptions, DialogOpen, Field, InvalidInput
from tests.support.agent import find_ref
from tests.support.waiting import wait_until

BEFOREUNLOAD_PAGE = "<a href='/?body=Away'>Leave</a><input><script>onbeforeunload = e => e.preventDefault()</script>"


async def test_consecutive_dialogs_are_handled_in_order(tab, load_html):
    await load_html("""<button onclick="log.push(confirm('Sure?'), prompt('Name?', 'Al'), prompt('Town?'));
        fetch('/?delay=150&body=Saved').then(r => r.text()).then(text => this.after(text))">Go</button>""")
    assert (await tab.click("button")).dialog.message == "Sure?"
    for blocked in (tab.snapshot, tab.screenshot, lambda: tab.click("button"), lambda: tab.evaluate("1")):
        with pytest.raises(DialogOpen, match="Sure"):
            await blocked()
    assert (await tab.handle_dialog(False)).dialog.default_text == "Al"
    assert (await tab.handle_dialog(True)).dialog.message == "Town?"
    assert (await tab.handle_dialog(True, "Oslo")).dialog is None
    assert "Saved" in (await tab.report(refresh=False)).text
    assert (await tab.evaluate("log")).value == [False, "Al", "Oslo"]
    with pytest.raises(InvalidInput, match="No dialog"):
        await tab.handle_dialog(True)


@pytest.mark.parametrize(
    "handler", ["onclick='setTimeout(() => alert(1), 30)'", "onmousedown='alert(1)'", "onmouseenter='alert(1)'"]
)
async def test_page_is_usable_after_a_dialog_at_any_point_of_a_click(tab, load_html, handler):
    await load_html(f"<button {handler}>Ask</button><p onclick='log.push(event.shiftKey)'>Other</p>")
    assert (await tab.click("button", modifiers=["Shift"])).dialog.message == "1"
    await tab.handle_dialog(True)
    await tab.click("p")
    assert (await tab.evaluate("log")).value == [False]


async def test_dialog_during_load_is_reported(tab, site):
    assert (await tab.navigate(site.add("<script>confirm('Stay?')</script><h1>Behind</h1>"))).dialog.type == "confirm"
    await tab.handle_dialog(True)
    assert "Behind" in (await tab.report(refresh=False)).text


async def test_dialog_that_interrupts_fill_form_raises(tab, load_html):
    await load_html("<input id=a oninput='alert(1)'><input id=b>")
    with pytest.raises(DialogOpen):
        await tab.fill_form([Field("#a", "textbox", "x"), Field("#b", "textbox", "y")])


@pytest.mark.parametrize("trigger", ["click", "navigate", "back"])
async def test_beforeunload_can_be_dismissed_and_then_accepted(tab, load_html, site, trigger):
    await tab.navigate(site.url + "/?body=Away")
    await load_html(BEFOREUNLOAD_PAGE)
    await tab.type("input", "draft", slowly=True)
    triggers = {"click": lambda: tab.click("a"), "navigate": lambda: tab.navigate(site.other_url + "/?body=Away")}
    for accept, expected in ((False, "draft"), (True, "Away")):
        assert (await triggers.get(trigger, tab.go_back)()).dialog.type == "beforeunload"
        await tab.handle_dialog(accept)
        assert expected in await tab.snapshot()


async def test_tab_closes_despite_a_dialog_and_a_beforeunload_handler(tab, load_html):
    await load_html(BEFOREUNLOAD_PAGE)
    await tab.click("input")
    await tab.evaluate("alert(1)")
    await tab.close()
    assert tab.is_closed


# A frame's dialog can outlive the frame, and the browser process crashes if it then reports that the dialog closed.
CONFIRM_BUTTON = "<button onclick='confirm(`Sure?`)'>Ask</button>"
# The page keeps running during an out-of-process frame's dialog. CDP is blocked, so it polls the server for a script.
COMMAND_POLLER = """<script>(async function poll() {
    const command = await (await fetch('/command')).text();
    command ? eval(command) : setTimeout(poll, 20) })()</script>"""
PROMPT_BUTTON = "<button onclick='log.push(window.marked, prompt(`Name?`))'>Later</button>"


@pytest.fixture(params=["isolated", "with a profile"])
async def dedicated_browser(request, tmp_path):
    """A profile needs the full browser, which shows dialogs itself. The headless shell does not."""
    profile = tmp_path / "profile" if request.param == "with a profile" else None
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=profile)) as opened:
        yield opened


async def open_frame_dialog(context, site, html):
    tab = await context.new_tab()
    await tab.navigate(site.add(html))
    assert (await tab.click(find_ref(await tab.snapshot(), "Ask"))).dialog.message == "Sure?"
    return tab


@pytest.mark.parametrize("cross_site", [False, True])
async def test_browser_survives_closing_a_tab_or_context_with_a_frame_dialog(
    dedicated_browser, site, build_iframe, cross_site
):
    context, other = await dedicated_browser.new_context(), await dedicated_browser.new_context()
    other_tab = await other.new_tab()
    for close in (lambda tab: tab.close(), lambda tab: context.close()):
        await close(await open_frame_dialog(context, site, build_iframe(CONFIRM_BUTTON, cross_site=cross_site)))
        await other_tab.navigate(site.add("Still here"))
        assert "Still here" in await other_tab.snapshot()


@pytest.mark.parametrize("command", ["f.remove()", "f.src = '/'", "location = '/next'"])
async def test_dialog_closes_when_its_frame_is_detached(dedicated_browser, site, build_iframe, command):
    site.add(PROMPT_BUTTON, "/next")
    context = await dedicated_browser.new_context(ContextOptions(init_scripts=("marked = true",)))
    tab = await open_frame_dialog(context, site, build_iframe(CONFIRM_BUTTON, "id=f") + PROMPT_BUTTON + COMMAND_POLLER)
    site.pages["/command"] = command
    await wait_until(lambda: not tab.dialog)
    for _ in range(2):  # In this document, and in the next.
        assert (await tab.click("button")).dialog.message == "Name?"
        await tab.handle_dialog(True, "Al")
        assert (await tab.evaluate("log")).value == [True, "Al"]
        await tab.navigate(f"{site.url}/next")


async def test_dialog_of_a_loading_frame_can_be_accepted(dedicated_browser, site, build_iframe):
    tab = await (await dedicated_browser.new_context()).new_tab()
    opened = await tab.navigate(site.add(build_iframe("<script>document.write(`Said ${confirm('Sure?')}`)</script>")))
    assert opened.dialog.message == "Sure?"
    await tab.handle_dialog(True)
    await tab.wait_for("Said true")
    assert tab.dialog is None
