"""Actions inside same-process and out-of-process frames, and under mobile emulation."""

from dataclasses import replace

import pytest

from cdp_engine import ActionError, ElementNotFound, Emulation
from tests.support.agent import find_ref, wait_for_log

LOG_MESSAGES = "<script>onmessage = e => log.push(e.data)</script>"
PAYMENT_FORM = """<div style="height:900px"></div><input aria-label=Card oninput="top.postMessage(value, '*')">
    <button style="width:24px;overflow:hidden" onclick="top.postMessage('paid', '*')">Pay</button>"""
PHONE = Emulation(viewport=(375, 667), device_scale_factor=3, is_mobile=True, has_touch=True)


@pytest.mark.parametrize(
    ("attributes", "cross_site"),
    [
        ("style='margin:150px;border:20px solid;padding:30px'", False),
        ("style='margin:2000px 150px;border:20px solid;padding:30px'", True),
        ("style='margin:200px;transform:scale(.6) rotate(20deg)'", True),
        ("style='margin:100px;zoom:1.5'", True),
        ("style='margin:200px;transform:perspective(300px) rotateY(40deg)'", False),
        ("height=2000", True),
    ],
    ids=["same site", "far down", "rotated", "zoomed", "in perspective", "taller than the viewport"],
)
async def test_input_reaches_a_frame(tab, load_html, build_iframe, attributes, cross_site):
    snapshot = await load_html(LOG_MESSAGES + build_iframe(PAYMENT_FORM, attributes, cross_site=cross_site))
    await tab.click(find_ref(snapshot, "Pay"))
    await tab.type(find_ref(snapshot, "Card"), "4242")
    assert await wait_for_log(tab, 2) == ["paid", "4242"]


async def test_input_reaches_nested_frames_of_alternating_sites(tab, load_html, build_iframe):
    inner = build_iframe(PAYMENT_FORM, "style='margin:400px 40px'", cross_site=False)
    snapshot = await load_html(LOG_MESSAGES + build_iframe(inner, "width=500 height=300 style='margin:900px 90px'"))
    await tab.type(find_ref(snapshot, "Card"), "42", slowly=True)
    await tab.click(find_ref(snapshot, "Pay"))
    assert await wait_for_log(tab, 3) == ["4", "42", "paid"]


async def test_frame_without_scripts_accepts_input(tab, load_html):
    snapshot = await load_html(
        "<iframe sandbox srcdoc='<input aria-label=Name><input type=checkbox aria-label=Keep>'></iframe>"
    )
    await tab.type(find_ref(snapshot, "Name"), "Al")
    await tab.set_checked(find_ref(snapshot, "Keep"))
    final_snapshot = await tab.snapshot()
    assert ": Al" in final_snapshot and "[checked]" in final_snapshot


@pytest.mark.parametrize("cross_site", [False, True])
async def test_click_on_iframe_element_is_dispatched_once(tab, load_html, build_iframe, cross_site):
    await load_html(
        LOG_MESSAGES
        + build_iframe("<script>onclick = () => top.postMessage('in', '*')</script>", cross_site=cross_site)
    )
    await tab.click("iframe")
    assert await wait_for_log(tab, 1) == ["in"]


async def test_error_names_the_element_that_covers_a_frame(tab, load_html, build_iframe):
    snapshot = await load_html(
        build_iframe(PAYMENT_FORM) + "<div id=overlay style='position:fixed;inset:0' onclick='log.push(1)'></div>"
    )
    with pytest.raises(ActionError, match="overlay"):
        await tab.click(find_ref(snapshot, "Pay"))
    assert (await tab.evaluate("log")).value == []


async def test_frame_is_tracked_across_process_swaps(tab, load_html, site, build_iframe):
    home_url = site.add("<h1>Home again</h1>")
    cross_site_url = site.add(f"<a href={home_url}>Back</a>").replace(site.url, site.other_url)
    link_ref = find_ref(await load_html(build_iframe(f"<a href={cross_site_url}>Leave</a>", cross_site=False)), "Leave")
    await tab.click(link_ref)
    await tab.click(find_ref((await tab.report()).text, 'link "Back'))
    assert "Home again" in (await tab.report()).text
    with pytest.raises(ElementNotFound):
        await tab.click(link_ref)


@pytest.mark.parametrize("cross_site", [False, True])
async def test_button_may_remove_its_own_frame(tab, load_html, build_iframe, cross_site):
    removable_frame = build_iframe(
        "<button onmousedown=\"top.postMessage(1, '*')\">Accept</button>", "id=f", cross_site=cross_site
    )
    snapshot = await load_html(removable_frame + "<script>onmessage = () => f.remove()</script>")
    await tab.click(find_ref(snapshot, "Accept"))
    await tab.wait_for(text_gone="Accept")
    assert (await tab.evaluate("frames.length")).value == 0


async def test_unresponsive_frame_does_not_block_the_page(tab, load_html, build_iframe):
    await load_html(
        "<button onclick='log.push(1)'>Go</button>" + build_iframe("<script>onmessage = () => { for (;;); }</script>")
    )
    await tab.evaluate("frames[0].postMessage(0, '*')")
    await tab.click("button")
    assert "not answering" in await tab.snapshot()
    assert (await tab.evaluate("log")).value == [1]


async def test_file_chooser_and_dialog_work_in_out_of_process_frame(tab, load_html, build_iframe, tmp_path):
    snapshot = await load_html(build_iframe("<input type=file aria-label=Scan onchange='alert(files[0].name)'>"))
    (tmp_path / "scan.png").write_bytes(b"x")
    await tab.click(find_ref(snapshot, "Scan"))
    assert (await tab.upload([tmp_path / "scan.png"])).dialog.message == "scan.png"


@pytest.mark.parametrize(
    "head",
    [
        "<meta name=viewport content='width=device-width'>",
        "",
        "<meta name=viewport content='width=900,initial-scale=2'>",
    ],
    ids=["fitting", "zoomed out", "zoomed in"],
)
async def test_clicks_hit_their_targets_under_mobile_emulation(tab, load_html, build_iframe, head):
    await tab.emulate(PHONE)
    button = "<button style='margin:{}' onclick='log.push(innerText)'>{}</button><br>"
    snapshot = await load_html(
        head
        + LOG_MESSAGES
        + button.format("0 700px", "Near")
        + button.format("3000px 0", "Far")
        + build_iframe(PAYMENT_FORM)
    )
    for name in ("Near", "Far", "Pay"):
        await tab.click(find_ref(snapshot, name))
    assert await wait_for_log(tab, 3) == ["Near", "Far", "paid"]


async def test_viewport_change_appears_in_the_report(tab, load_html):
    await load_html("<style>@media (min-width:600px){button{display:none}}</style><button>Menu</button>")
    await tab.emulate(replace(tab.emulation, viewport=(375, 667)))
    assert 'button "Menu"' in (await tab.report()).text
