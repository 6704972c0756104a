"""Screenshots of content that one capture misses, and of a zoomed page."""

import json
import math
from dataclasses import replace

import pytest

from cdp_engine import ActionError, Browser, BrowserOptions
from tests.support.pixels import BLACK, BLUE, GREEN, RED, get_color_runs

WHITE = "255,255,255,255"
RESET = "<style>body { margin: 0 } iframe { display: block; border: 0; width: 100% } div { flex: none }</style>"


def make_block(color, height, style=""):
    return f"<div style='background:{color};height:{height}px;{style}'></div>"


STRIPES = make_block("red", 450) + make_block("green", 333) + make_block("blue", 217)
STRIPE_RUNS = [(RED, 450), (GREEN, 333), (BLUE, 217)]


@pytest.fixture
async def tab(tab):
    await tab.emulate(replace(tab.emulation, viewport=(400, 300)))
    return tab


@pytest.mark.parametrize(
    ("cross_site", "attributes"), [(True, ""), (False, "sandbox"), (False, ""), (True, "loading=lazy")]
)
async def test_full_page_shows_an_offscreen_frame(tab, load_html, build_iframe, context, cross_site, attributes):
    header = make_block("black", 40, "position:sticky;top:0")
    iframe = build_iframe(RESET + STRIPES, f"height=1000 {attributes}", cross_site=cross_site)
    await load_html(RESET + header + make_block("white", 9000) + iframe + make_block("white", 500))
    screenshot = await tab.screenshot(full_page=True)
    assert await get_color_runs(context, screenshot.data, 200) == [
        (BLACK, 40),
        (WHITE, 9000),
        *STRIPE_RUNS,
        (WHITE, 500),
    ]
    assert (await tab.evaluate("scrollY")).value == 0


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
async def test_full_page_shows_a_frame_wider_than_the_viewport(tab, load_html, build_iframe, context, direction):
    iframe = build_iframe(RESET + STRIPES, "height=1000 style=width:900px")
    await load_html(f"<html dir={direction}>" + RESET + make_block("white", 600) + iframe)
    screenshot = await tab.screenshot(full_page=True)
    for x in (5, 450, 895):
        assert await get_color_runs(context, screenshot.data, x) == [(WHITE, 600), *STRIPE_RUNS]


async def test_element_taller_than_the_viewport_shows_its_frame(tab, load_html, build_iframe, context):
    content = make_block("white", 2000) + build_iframe(RESET + STRIPES, "height=1000")
    await load_html(f"{RESET}<article style='margin:700px 100px'>{content}</article>")
    screenshot = await tab.screenshot("article")
    for x in (0, 199):
        assert await get_color_runs(context, screenshot.data, x) == [(WHITE, 2000), *STRIPE_RUNS]


def make_app(panel):
    return f"""{RESET}<body style="height:100vh;display:grid;grid-template:40px minmax(0,1fr) 20px / 80px 1fr">
        {make_block("black", 40, "grid-column:span 2")}<nav style=background:green>Menu</nav>{panel}
        {make_block("black", 20, "grid-column:span 2")}"""


PANELS = {
    "plain": f"<main style='overflow:auto;scroll-behavior:smooth'>{STRIPES}</main>",
    "column-reverse": f"<main style='overflow:auto;display:flex;flex-direction:column-reverse'><div>{STRIPES}</main>",
    "sticky header": f"""<main style=overflow:auto>{make_block("red", 30, "position:sticky;top:0")}
        {STRIPES.replace("450", "420")}</main>""",
    "virtualised": f"""<main style=overflow:auto onscroll="firstChild.style.visibility = 'visible'"><div
        style=visibility:hidden>{STRIPES.replace("450px;", "450px;visibility:visible")}</div></main>""",
}


@pytest.mark.parametrize("panel", PANELS.values(), ids=PANELS)
async def test_full_page_expands_a_scroll_container(tab, load_html, context, panel):
    await load_html(make_app(panel))
    screenshot = await tab.screenshot(full_page=True)
    assert (screenshot.width, screenshot.height) == (400, 1060)
    assert await get_color_runs(context, screenshot.data, 200) == [(BLACK, 40), *STRIPE_RUNS, (BLACK, 20)]
    assert await get_color_runs(context, screenshot.data, 70) == [(BLACK, 40), (GREEN, 1000), (BLACK, 20)]


@pytest.mark.parametrize("cross_site", [False, True])
async def test_full_page_expands_a_frame_that_scrolls(tab, load_html, build_iframe, context, cross_site):
    await load_html(make_app(build_iframe(RESET + STRIPES, "style=height:100%", cross_site=cross_site)))
    screenshot = await tab.screenshot(full_page=True)
    assert await get_color_runs(context, screenshot.data, 200) == [(BLACK, 40), *STRIPE_RUNS, (BLACK, 20)]


async def test_full_page_expands_a_container_below_a_header_in_device_pixels(tab, load_html, context):
    await tab.emulate(replace(tab.emulation, device_scale_factor=2))
    await load_html(f"{RESET}{make_block('black', 40)}<main style='height:100vh;overflow:auto'>{STRIPES}</main>")
    screenshot = await tab.screenshot(full_page=True, css_pixels=False)
    expected = [(color, 2 * height) for color, height in [(BLACK, 40), *STRIPE_RUNS]]
    assert await get_color_runs(context, screenshot.data, 400) == expected
    assert sum(height for _, height in await get_color_runs(context, screenshot.preview, 0)) == 1568


async def test_full_page_shows_a_frame_inside_a_scroll_container(tab, load_html, build_iframe, context):
    await load_html(
        make_app(
            f"<main style=overflow:auto>{make_block('white', 700)}{build_iframe(RESET + STRIPES, 'height=1000')}</main>"
        )
    )
    screenshot = await tab.screenshot(full_page=True)
    assert await get_color_runs(context, screenshot.data, 200) == [(BLACK, 40), (WHITE, 700), *STRIPE_RUNS, (BLACK, 20)]


@pytest.mark.parametrize("style", ["", "height:100vh;overflow:auto"], ids=["page", "container"])
async def test_full_page_shows_content_that_is_skipped_offscreen(tab, load_html, context, style):
    section = f"<section style='content-visibility:auto;contain-intrinsic-size:100px'>{STRIPES}</section>"
    await load_html(f"{RESET}<main style={style!r}>{make_block('white', 1500)}{section * 3}</main>")
    screenshot = await tab.screenshot(full_page=True)
    assert await get_color_runs(context, screenshot.data, 200) == [(WHITE, 1500), *STRIPE_RUNS * 3]


async def test_viewport_and_element_of_a_wide_right_to_left_page(tab, load_html, context):
    await load_html(
        "<html dir=rtl>" + RESET + make_block("red", 100, "width:100px") + make_block("blue", 200, "width:900px")
    )
    assert await get_color_runs(context, (await tab.screenshot()).data, 395) == [(RED, 100), (BLUE, 200)]
    assert await get_color_runs(context, (await tab.screenshot("div:first-of-type")).data, 0) == [(RED, 100)]


async def test_scroll_position_is_restored_after_success_and_failure(tab, load_html):
    await load_html(make_app(PANELS["plain"]))
    await tab.evaluate("document.querySelector('main').scrollTo({ top: 123, behavior: 'instant' })")
    assert (await tab.screenshot(full_page=True, image_type="jpeg")).data.startswith(b"\xff\xd8")
    await tab.evaluate("document.querySelector('main').lastChild.style.height = '90000px'")
    with pytest.raises(ActionError, match="too large"):
        await tab.screenshot(full_page=True)
    assert (await tab.evaluate("document.querySelector('main').scrollTop")).value == 123


async def test_full_page_does_not_expand_a_panel_of_a_page_that_scrolls(tab, load_html):
    await load_html(f"{RESET}<aside style='height:300px;overflow:auto'>{STRIPES}</aside>{make_block('white', 900)}")
    assert (await tab.screenshot(full_page=True)).height == 1200


async def test_screenshots_at_150_percent_page_zoom(tmp_path, site, context):
    preferences = tmp_path / "profile" / "Default" / "Preferences"
    preferences.parent.mkdir(parents=True)
    preferences.write_text(json.dumps({"partition": {"default_zoom_level": {"x": math.log(1.5, 1.2)}}}))
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=tmp_path / "profile")) as browser:
        tab = await (await browser.profile_context()).new_tab()
        target = "<p style='margin:0 200px;width:60px;height:40px;background:red'></p>"
        await tab.navigate(site.add(RESET + make_block("blue", 900) + target + make_block("green", 900)))
        assert (await tab.evaluate("devicePixelRatio")).value == pytest.approx(1.5)
        element = await tab.screenshot("p", css_pixels=False)
        full_page = await tab.screenshot(full_page=True)
    for x in (0, 89):
        assert await get_color_runs(context, element.data, x) == [(RED, 60)]
    assert await get_color_runs(context, full_page.data, 230) == [(BLUE, 900), (RED, 40), (GREEN, 900)]
