"""Pointer input reaches the target's document or none, even if the browser's hit test would route it elsewhere."""

import asyncio
import threading

import pytest

from cdp_engine import ActionError, ContextOptions, PageHung, Timeouts
from tests.support.agent import find_ref, wait_for_log

LOG_MESSAGES = "<script>onmessage = e => log.push(e.data)</script>"
LOG_STRAY_EVENTS = "<script>onpointerdown = onclick = e => log.push(`stray ${e.type}`)</script>"

GESTURES = {
    "click": ("click", lambda tab, button_ref: tab.click(button_ref)),
    "double click": ("dblclick", lambda tab, button_ref: tab.click(button_ref, double=True)),
    "click on the frame": ("click", lambda tab, button_ref: tab.click("iframe")),
    "click on its wrapper": ("click", lambda tab, button_ref: tab.click("span")),
    "hover": ("pointerover", lambda tab, button_ref: tab.hover(button_ref)),
    "hover on the frame": ("pointerover", lambda tab, button_ref: tab.hover("iframe")),
    "drop": ("drop", lambda tab, button_ref: tab.drop(button_ref, data={"text/plain": "x"})),
    "click at a point": ("click", lambda tab, button_ref: tab.click_at(60, 60)),
    "move to a point": ("pointerover", lambda tab, button_ref: tab.move_mouse(60, 60)),
    "drag from a point": ("pointerdown", lambda tab, button_ref: tab.drag_between((60, 60), (90, 90))),
}


def build_reporting_button(event):
    return f"""<button style='position:fixed;inset:0;width:100%'>Pay</button><script>
        ondragover = e => e.preventDefault(); addEventListener('{event}', () => top.postMessage('in', '*'))</script>"""


@pytest.fixture
async def open_unpainted_frame(browser, site, build_iframe):
    """Open a page with a cross-site frame. Neither is painted until the returned `allow_paint` event is set."""
    allow_paint, contexts = threading.Event(), []
    site.pages["/late.js"] = lambda _: allow_paint.wait() and (200, {"Content-Type": "text/javascript"}, "")

    async def open_page(frame_html, attributes="", action_timeout=10):
        contexts.append(await browser.new_context(ContextOptions(timeouts=Timeouts(action=action_timeout, settle=0.2))))
        tab = await contexts[-1].new_tab()
        head = f"{LOG_MESSAGES}{LOG_STRAY_EVENTS}<script async blocking=render src=/late.js></script>"
        await tab.navigate(
            site.add(f"{head}<span style=display:inline-block>{build_iframe(frame_html, attributes)}</span>")
        )
        await tab.wait_for("Pay", seconds=10)
        return tab, find_ref(await tab.snapshot(), "Pay"), allow_paint

    yield open_page
    allow_paint.set()
    for context in contexts:
        await context.close()


@pytest.mark.parametrize(("event", "gesture"), GESTURES.values(), ids=GESTURES)
async def test_pointer_input_waits_until_a_frame_is_painted(open_unpainted_frame, event, gesture):
    tab, button_ref, allow_paint = await open_unpainted_frame(build_reporting_button(event))
    asyncio.get_running_loop().call_later(0.5, allow_paint.set)
    await gesture(tab, button_ref)
    assert await wait_for_log(tab, 1) == ["in"]


@pytest.mark.parametrize("name", ["click on the frame", "hover", "drop", "click at a point"])
async def test_frame_that_is_never_painted_raises(open_unpainted_frame, name):
    event, gesture = GESTURES[name]
    tab, button_ref, _ = await open_unpainted_frame(build_reporting_button(event), action_timeout=1)
    with pytest.raises((ActionError, PageHung), match=r"not drawn|not taken"):  # A move waits for a paint.
        await gesture(tab, button_ref)
    assert (await tab.evaluate("log")).value == []


async def test_click_in_a_frame_without_scripts_waits_for_paint(open_unpainted_frame):
    tab, button_ref, allow_paint = await open_unpainted_frame(
        "<details><summary>Pay</summary>Paid</details>", "sandbox"
    )
    asyncio.get_running_loop().call_later(0.5, allow_paint.set)
    await tab.click(button_ref)
    assert "Paid" in await tab.snapshot()
    assert (await tab.evaluate("log")).value == []


async def test_frame_border_belongs_to_the_parent_document(tab, load_html, build_iframe):
    await load_html(LOG_STRAY_EVENTS + build_iframe("Inside", "style='border:30px solid;padding:30px'"))
    await tab.click_at(20, 20)
    await tab.click_at(50, 100)
    assert (await tab.evaluate("log")).value == ["stray pointerdown", "stray click"] * 2


@pytest.mark.parametrize("cross_site", [False, True])
@pytest.mark.parametrize("attributes", ["id=overlay", "id=overlay hidden"], ids=["visible", "hidden"])
async def test_frame_moved_under_the_pointer_gets_no_pointerdown(tab, load_html, build_iframe, attributes, cross_site):
    cover_script = "overlay.hidden = false; overlay.style = `position:fixed;inset:0;width:100%;height:100%`"
    button = f"<button onmousemove='{cover_script}' onclick='log.push(1)'>Go</button>"
    snapshot = await load_html(
        LOG_MESSAGES + button + build_iframe(build_reporting_button("pointerdown"), attributes, cross_site=cross_site)
    )
    with pytest.raises(ActionError, match="overlay"):
        await tab.click(find_ref(snapshot, "Go"))
    assert (await tab.evaluate("log")).value == []


async def test_frame_moved_under_the_pointer_by_a_stopped_event_gets_no_pointerdown(tab, load_html, build_iframe):
    cover_script = "event.stopPropagation(); overlay.style = `position:fixed;inset:0;width:100%;height:100%`"
    button = f"<button onmousemove='{cover_script}' onclick='log.push(1)'>Go</button>"
    snapshot = await load_html(
        LOG_MESSAGES + button + build_iframe(build_reporting_button("pointerdown"), "id=overlay", cross_site=False)
    )
    with pytest.raises(ActionError, match="overlay"):
        await tab.click(find_ref(snapshot, "Go"))
    assert (await tab.evaluate("log")).value == []
