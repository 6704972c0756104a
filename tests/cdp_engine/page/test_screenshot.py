import struct
from dataclasses import replace

import pytest

from cdp_engine import ActionError
from tests.support.agent import find_ref
from tests.support.pixels import BLUE, RED


def get_png_size(png):
    return struct.unpack(">II", png[16:24])


async def get_corner_colors(tab, png):
    """Return the colors at two opposite corners, decoded by the browser."""
    source = f"""async () => {{
        const bitmap = await createImageBitmap(new Blob([new Uint8Array({list(png)})]));
        const canvas = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
        canvas.drawImage(bitmap, 0, 0);
        return [[1, 1], [bitmap.width - 2, bitmap.height - 2]].map(at => canvas.getImageData(...at, 1, 1).data.join());
    }}"""
    return set((await tab.evaluate(source)).value)


async def test_tall_page_is_captured_in_full_with_a_downscaled_preview(tab, load_html):
    await tab.emulate(replace(tab.emulation, viewport=(400, 300)))
    await load_html("<body style='margin:0;height:20000px'>Tall")
    screenshot = await tab.screenshot(full_page=True)
    assert get_png_size(screenshot.data) == (screenshot.width, screenshot.height) == (400, 20000)
    assert max(get_png_size(screenshot.preview)) <= 1568
    with pytest.raises(ActionError, match="too large"):
        await tab.screenshot(full_page=True, image_type="webp")
    assert (await tab.screenshot(image_type="jpeg")).data.startswith(b"\xff\xd8")


@pytest.mark.parametrize("is_in_frame", [False, True])
async def test_element_screenshot_matches_its_box(tab, load_html, site, is_in_frame):
    await tab.emulate(replace(tab.emulation, device_scale_factor=2))
    red = "<button aria-label=Red style='margin:2000px 50px;width:60px;height:40px;border:0;background:red'></button>"
    url = site.add(red).replace(site.url, site.other_url)
    target = find_ref(
        await load_html(f"<iframe style='margin:900px 70px' src={url}></iframe>" if is_in_frame else red), "Red"
    )
    screenshot = await tab.screenshot(target)
    assert (get_png_size(screenshot.data), await get_corner_colors(tab, screenshot.data)) == ((60, 40), {RED})
    assert get_png_size((await tab.screenshot(target, css_pixels=False)).data) == (120, 80)


async def test_background_tab_is_captured_at_its_scroll_position(tab, load_html, context):
    await load_html(
        "<body style='margin:0'><div style='height:2000px'></div><div style='height:2000px;background:blue'>"
    )
    await tab.scroll("down", amount=2500)
    await (await context.new_tab()).bring_to_front()
    screenshot = await tab.screenshot()
    assert (get_png_size(screenshot.data), await get_corner_colors(tab, screenshot.data)) == ((1280, 720), {BLUE})
