"""Screenshots that need scrolling: a layout that scrolls a container, or content that is not painted.

Lengths are in CSS pixels of the top document. The modules in injected/js/screenshot/ scroll and hold the canvas.
"""

import asyncio
import base64
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from ..errors import ProtocolError, TargetGone
from ..injected import api
from ..utils.tasks import detach_task
from .accessibility.document import Document
from .frame_manager import get_next_serial
from .geometry import Box, Point, to_top_viewport
from .page import Page

type CapturePng = Callable[[Box], Awaitable[str]]
"""Captures a box in page coordinates, as Base64."""

_FRAME_PAINT_TIMEOUT = 1.0
_TILE_OVERLAP = 1  # Covers a row that rounding takes off a tile.


@dataclass(frozen=True)
class ScrollContainer:
    document: Document
    node_id: int | None
    """None for the document's own viewport."""


@dataclass(frozen=True)
class ScrollArea:
    """A container while it is being captured."""

    document: Document
    scrollport: Box
    """In page coordinates."""
    scroll_range: float
    scale: float
    """The top document's pixels for each pixel of `document`."""


async def find_scroll_container(page: Page, document: Document) -> ScrollContainer | None:
    """Return the panel that scrolls instead of the page, which may be a frame or be inside one."""
    result, node_ids = await document.world.call(api.find_scroll_containers())
    for candidate in result["containers"]:
        node_id = node_ids[candidate["element"]]
        if not candidate["isFrame"]:
            return ScrollContainer(document, node_id)
        with suppress(ProtocolError, TargetGone):  # The frame was removed.
            child = await _get_frame_document(page, document, node_id)
            if child and (container := await find_scroll_container(page, child)):
                return container
    return ScrollContainer(document, None) if document.frame.parent_id and result["pageScrolls"] else None


async def find_unpainted_boxes(page: Page, region: Box | None) -> list[Box]:
    """Return the parts of `region`, or of the page, that are painted only once they are scrolled to."""
    boxes = [Box(*box) for box in await page.tree.main.world.call(api.find_unpainted_boxes())]
    return [part for box in boxes if (part := _intersect_boxes(box, region or box))]


async def _get_frame_document(page: Page, parent: Document, owner_id: int) -> Document | None:
    node = (await parent.session.send("DOM.describeNode", {"backendNodeId": owner_id}))["node"]
    frame = page.frames.get(node.get("frameId"))
    if not frame or frame.is_unreachable or not await page.tree.is_responsive(frame.session, _FRAME_PAINT_TIMEOUT):
        return None
    frame.owner_id = owner_id
    return page.tree.get_frame_document(frame)


@asynccontextmanager
async def open_scroll_area(page: Page, container: ScrollContainer) -> AsyncIterator[ScrollArea]:
    """Scroll the container to its start, and restore the scroll positions on exit."""
    document, world = container.document, container.document.world
    handle = None if container.node_id is None else await world.get_handle(container.node_id)
    try:
        result = await world.call(api.begin_scroll_capture(handle))
        x, y, width, height = result["scrollport"]
        start = await to_top_viewport(page.tree, document, Point(x, y))
        end = await to_top_viewport(page.tree, document, Point(x + width, y + height))
        origin = Point(*await page.tree.main.world.call(api.get_page_scroll_offset()))
        scrollport = Box(start.x + origin.x, start.y + origin.y, end.x - start.x, end.y - start.y)
        scale = scrollport.height / height if height else 1
        yield ScrollArea(document, scrollport, result["scrollRange"] * scale, scale)
    finally:
        world.send(api.end_scroll_capture(), urgent=True)


async def lay_out_skipped_content(page: Page, container: ScrollContainer) -> None:
    """Scroll past each `content-visibility: auto` element, which has a placeholder's size until it has been shown."""
    world = container.document.world
    if await world.call(api.queue_skipped_elements()):
        async with open_scroll_area(page, container):
            while await world.call(api.scroll_to_next_skipped_element()):
                await world.call(api.wait_for_paint())


class Stitcher:
    """Draws captures onto one canvas, at `density` image pixels for each CSS pixel, with `origin` at its corner."""

    def __init__(self, page: Page, capture_png: CapturePng, density: float, origin: Point) -> None:
        self._page = page
        self._world = page.tree.main.world
        self._capture_png = capture_png
        self._density = density
        self._origin = origin

    @asynccontextmanager
    async def open_canvas(self, width: int, height: int) -> AsyncIterator[None]:
        try:
            await self._world.call(api.begin_stitch(width, height))
            yield
        finally:
            self._world.send(api.end_stitch(), urgent=True)

    async def encode_image(self, image_type: str, quality: int, width: int, height: int) -> bytes:
        encoded = await self._world.call(api.encode_stitch(f"image/{image_type}", quality / 100, width, height))
        return base64.b64decode(encoded)

    async def draw_page(self, region: Box, y_offset: float = 0) -> None:
        """Draw a region of the page `y_offset` lower, then scroll to each unpainted part of it and draw that again."""
        if region.height * self._density < 1:
            return
        patches = await find_unpainted_boxes(self._page, region)
        await self._draw_tile(region, region, y_offset)
        if patches:
            async with open_scroll_area(self._page, ScrollContainer(self._page.tree.main, None)) as area:
                for patch in patches:
                    await self._draw_page_patch(area, patch, y_offset)

    async def draw_expanded_page(self, page_box: Box, area: ScrollArea) -> None:
        """Draw the page as if the container were as tall as its content. What is below it moves down."""
        port = area.scrollport
        split = min(port.y + port.height, page_box.height)
        await self.draw_page(page_box._replace(height=split))
        for left, right in ((0, port.x), (port.x, port.x + port.width), (port.x + port.width, page_box.width)):
            await self._world.call(
                api.extend_background(*self._to_pixels(Box(left, split, right - left, area.scroll_range)))
            )
        async for top, bottom, scroll in self._scroll_through(
            area, Box(0, 0, port.width, port.height + area.scroll_range)
        ):
            rows = Box(port.x, port.y + top - scroll.y, port.width, bottom - top)
            await self._draw_tile(port, rows, scroll.y)
        await self.draw_page(page_box._replace(y=split, height=page_box.height - split), area.scroll_range)

    async def _draw_page_patch(self, area: ScrollArea, patch: Box, y_offset: float) -> None:
        port, left, right = area.scrollport, patch.x, patch.x + patch.width
        while left < right:
            column = patch._replace(x=left, width=min(port.width, right - left))
            async for top, bottom, scroll in self._scroll_through(area, column):
                viewport = Box(scroll.x, scroll.y, port.width, port.height)
                await self._draw_tile(viewport, column._replace(y=top, height=bottom - top), y_offset)
            left += port.width

    async def _scroll_through(self, area: ScrollArea, content: Box) -> AsyncIterator[tuple[float, float, Point]]:
        """Scroll down through `content`. Yield the top and bottom of the rows that are shown, and the scroll offset."""
        top, end = content.y, content.y + content.height
        target = top
        while target < end:
            serial = get_next_serial()
            tile = await area.document.world.call(api.scroll_to_tile(content.x, target / area.scale, content.width))
            bottom = min(tile["bottom"] * area.scale, end)
            if bottom > top + _TILE_OVERLAP:
                await self._wait_for_paint(serial)
                yield top, bottom, Point(tile["scrollLeft"], tile["scrollTop"] * area.scale)
                top = target = bottom - _TILE_OVERLAP
            else:  # Scroll snapping has undone the step.
                target += area.scrollport.height / 2 + 1
            if tile["isAtEnd"] or bottom >= end:
                return

    async def _wait_for_paint(self, serial: int) -> None:
        """Wait for scroll handlers, for lazy frames that load after `serial`, and for each frame to paint."""
        page = self._page

        def are_frames_loaded() -> bool:
            return all(
                frame.is_loaded and not frame.navigation for frame in page.frames if frame.navigation_serial > serial
            )

        await self._world.call(api.wait_for_paint())
        await page.wait_until(are_frames_loaded, page.timeouts.settle)
        children = [
            page.tree.get_frame_document(frame) for frame in page.frames if frame.parent_id and not frame.is_unreachable
        ]
        paints = asyncio.gather(*(child.world.call(api.wait_for_paint()) for child in children), return_exceptions=True)
        detach_task(paints)
        await asyncio.wait([paints], timeout=_FRAME_PAINT_TIMEOUT)

    async def _draw_tile(self, clip: Box, region: Box, y_offset: float) -> None:
        """Capture `clip`, and draw its part `region` onto the canvas, `y_offset` lower than it is on the page."""
        if not (visible := _intersect_boxes(region, clip)):
            return
        x, y, width, height = self._to_pixels(visible._replace(y=visible.y + y_offset))
        clip_x, clip_y, _, _ = self._to_pixels(clip._replace(y=clip.y + y_offset))
        png = await self._capture_png(clip)
        await self._world.call(api.draw_tile(png, x - clip_x, y - clip_y, width, height, x, y))

    def _to_pixels(self, box: Box) -> tuple[int, int, int, int]:
        """Round the edges, not the size, so that adjacent boxes stay adjacent."""
        x, y = box.x - self._origin.x, box.y - self._origin.y
        edges = x, y, x + box.width, y + box.height
        left, top, right, bottom = (round(edge * self._density) for edge in edges)
        return left, top, right - left, bottom - top


def _intersect_boxes(first: Box, second: Box) -> Box | None:
    left, top = max(first.x, second.x), max(first.y, second.y)
    right = min(first.x + first.width, second.x + second.width)
    bottom = min(first.y + first.height, second.y + second.height)
    return Box(left, top, right - left, bottom - top) if right > left and bottom > top else None
