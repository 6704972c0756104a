"""Screenshots and PDF."""

import base64
import math
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from typing import Literal

from ..errors import ActionError
from ..injected import api
from ..protocol import Json
from .geometry import Box, Point
from .page import Page
from .stitching import (
    ScrollContainer,
    Stitcher,
    find_scroll_container,
    find_unpainted_boxes,
    lay_out_skipped_content,
    open_scroll_area,
)

ImageType = Literal["png", "jpeg", "webp"]

# The largest image that vision models accept without downscaling it.
_MAX_PREVIEW_SIDE_LENGTH = 1568
_MAX_PREVIEW_PIXEL_COUNT = 1_150_000
_MAX_PIXEL_COUNT = 120_000_000
_MAX_SIDE_LENGTHS = {"png": 120_000, "jpeg": 65_000, "webp": 16_000}
_MAX_CANVAS_SIDE_LENGTH = 65_535
_QUALITY = 90
_PDF_TIMEOUT = 120


@dataclass(frozen=True)
class Screenshot:
    data: bytes
    type: ImageType
    width: int
    height: int
    preview: bytes
    """The same image, downscaled to a size that a vision model accepts."""
    preview_scale: float


async def take_screenshot(
    page: Page,
    *,
    box: Box | None,
    full_page: bool,
    image_type: ImageType,
    css_pixels: bool,
    omit_background: bool,
) -> Screenshot:
    """`box` is in viewport coordinates."""
    with _prepare_capture(page, omit_background=omit_background):
        pixel_ratio = await page.tree.main.world.call(api.wait_for_fonts())
        metrics = await _get_layout_metrics(page)
        visual_viewport = metrics["cssVisualViewport"]
        viewport = _get_viewport(metrics)
        if box:
            area = box._replace(
                x=box.x + viewport.x - visual_viewport["offsetX"], y=box.y + viewport.y - visual_viewport["offsetY"]
            )
        else:
            area = _get_page_box(metrics) if full_page else viewport
        density = (1 if box or full_page else visual_viewport["scale"]) * (1 if css_pixels else pixel_ratio)
        may_need_scrolling = full_page or not _contains_box(viewport, area)
        region = None if full_page else area
        if may_need_scrolling and (
            screenshot := await _stitch_screenshot(page, region, image_type, density, pixel_ratio)
        ):
            return screenshot

        width, height = _get_image_size(area, density, image_type, _MAX_SIDE_LENGTHS[image_type])
        preview_scale = _get_preview_scale(width, height)

        async def capture_area(scale: float) -> bytes:
            return base64.b64decode(await _capture_box(page, metrics, area, image_type, scale * density / pixel_ratio))

        data = await capture_area(1)
        preview = data if preview_scale == 1 else await capture_area(max(preview_scale, 1 / min(width, height)))
    return Screenshot(data, image_type, width, height, preview, preview_scale)


@contextmanager
def _prepare_capture(page: Page, *, omit_background: bool) -> Iterator[None]:
    send = page.session.send
    # In a window, a background tab may present no frame, so a capture hangs. A screencast makes it present frames
    # without activating it.
    send("Page.startScreencast", {"format": "jpeg", "maxWidth": 1, "maxHeight": 1})
    if omit_background:
        send("Emulation.setDefaultBackgroundColorOverride", {"color": {"r": 0, "g": 0, "b": 0, "a": 0}})
    try:
        yield
    finally:
        send("Page.stopScreencast", urgent=True)
        if omit_background:
            send("Emulation.setDefaultBackgroundColorOverride", urgent=True)


async def _stitch_screenshot(
    page: Page, region: Box | None, image_type: ImageType, density: float, pixel_ratio: float
) -> Screenshot | None:
    """Capture `region`, or the full page if it is None. Return None if a single capture shows all of it."""
    main = page.tree.main
    container = None if region else await find_scroll_container(page, main)
    if not container and not await find_unpainted_boxes(page, region):
        return None
    if not region:
        await lay_out_skipped_content(page, container or ScrollContainer(main, None))
    page_box = region or _get_page_box(await _get_layout_metrics(page))

    async def capture_png(box: Box) -> str:
        metrics = await _get_layout_metrics(page)
        return await _capture_box(page, metrics, box, "png", density / pixel_ratio)

    stitcher = Stitcher(page, capture_png, density, Point(page_box.x, page_box.y))
    async with AsyncExitStack() as stack:
        area = await stack.enter_async_context(open_scroll_area(page, container)) if container else None
        image_box = page_box._replace(height=page_box.height + (area.scroll_range if area else 0))
        max_side = min(_MAX_SIDE_LENGTHS[image_type], _MAX_CANVAS_SIDE_LENGTH)
        width, height = _get_image_size(image_box, density, image_type, max_side)
        await stack.enter_async_context(stitcher.open_canvas(width, height))
        await (stitcher.draw_expanded_page(page_box, area) if area else stitcher.draw_page(page_box))
        data = preview = await stitcher.encode_image(image_type, _QUALITY, width, height)
        if (scale := _get_preview_scale(width, height)) < 1:
            preview_size = (max(round(side * scale), 1) for side in (width, height))
            preview = await stitcher.encode_image(image_type, _QUALITY, *preview_size)
    return Screenshot(data, image_type, width, height, preview, scale)


async def _capture_box(page: Page, metrics: Json, box: Box, image_type: ImageType, scale: float) -> str:
    """Return the image in Base64. `box` is in CSS pixels of the page, and `scale` applies to device pixels."""
    if is_beyond_viewport := not _contains_box(_get_viewport(metrics), box):
        page.invalidate_tree_if_large()
    # A clip is in device-independent pixels, which differ from CSS pixels by the page zoom. Its size is truncated.
    zoom = metrics["cssVisualViewport"].get("zoom", 1)
    width, height = (max(round(side * zoom), 1) for side in (box.width, box.height))
    params = {
        "format": image_type,
        "clip": {"x": box.x * zoom, "y": box.y * zoom, "width": width, "height": height, "scale": scale},
        "captureBeyondViewport": is_beyond_viewport,
        "optimizeForSpeed": True,
        **({} if image_type == "png" else {"quality": _QUALITY}),
    }
    return str((await page.session.send("Page.captureScreenshot", params))["data"])


async def _get_layout_metrics(page: Page) -> Json:
    """Return the metrics with `pageX` measured from the content's left edge, as a clip is, also in right-to-left."""
    metrics = await page.session.send("Page.getLayoutMetrics")
    if metrics["cssContentSize"]["width"] > metrics["cssLayoutViewport"]["clientWidth"]:
        metrics["cssVisualViewport"]["pageX"] += await page.tree.main.world.call(api.get_page_scroll_origin())
    return metrics


def _get_viewport(metrics: Json) -> Box:
    viewport = metrics["cssVisualViewport"]
    return Box(viewport["pageX"], viewport["pageY"], viewport["clientWidth"], viewport["clientHeight"])


def _get_page_box(metrics: Json) -> Box:
    return Box(0, 0, metrics["cssContentSize"]["width"], metrics["cssContentSize"]["height"])


def _get_image_size(box: Box, density: float, image_type: ImageType, max_side: int) -> tuple[int, int]:
    width, height = max(round(box.width * density), 1), max(round(box.height * density), 1)
    if width * height > _MAX_PIXEL_COUNT or max(width, height) > max_side:
        raise ActionError(f"{width}x{height} is too large for a {image_type}. Take the viewport or an element.")
    return width, height


def _get_preview_scale(width: int, height: int) -> float:
    return min(1, _MAX_PREVIEW_SIDE_LENGTH / max(width, height), math.sqrt(_MAX_PREVIEW_PIXEL_COUNT / (width * height)))


async def print_to_pdf(page: Page) -> bytes:
    page.invalidate_tree_if_large()
    reply = await page.session.send(
        "Page.printToPDF", {"printBackground": True, "generateTaggedPDF": False}, timeout=_PDF_TIMEOUT
    )
    return base64.b64decode(reply["data"])


def _contains_box(outer: Box, inner: Box) -> bool:
    fits_horizontally = outer.x <= inner.x and inner.x + inner.width <= outer.x + outer.width + 1
    return fits_horizontally and outer.y <= inner.y and inner.y + inner.height <= outer.y + outer.height + 1
