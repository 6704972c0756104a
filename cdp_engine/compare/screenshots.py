"""Screenshots of the parts of a page that hold differing elements."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..browser.tab import Tab
from ..page.evaluation import evaluate
from ..page.geometry import Box, get_viewport_boxes
from ..snapshot.snapshot_node import NodeKey

_MAX_SCREENSHOT_COUNT = 6
_MAX_OUTLINE_COUNT = 200
_SCROLL_FUNCTION = "element => element.scrollIntoView({ block: 'center', behavior: 'instant' })"


@dataclass(frozen=True)
class AnnotatedScreenshot:
    jpeg: bytes
    width: int
    height: int
    outlines: dict[NodeKey, Box]


async def take_screenshots(tab: Tab, keys: Sequence[NodeKey]) -> list[AnnotatedScreenshot]:
    """One viewport screenshot for each of the first few regions that contain `keys`. With no keys, just one."""
    screenshots: list[AnnotatedScreenshot] = []
    remaining = list(keys[:_MAX_OUTLINE_COUNT])
    for _ in range(_MAX_SCREENSHOT_COUNT):
        if remaining and (document := tab.page.tree.get_document(remaining[0][0])):
            await evaluate(tab.page, _SCROLL_FUNCTION, (document, remaining[0][1]))
        image = await tab.screenshot(image_type="jpeg")
        outlines = {
            key: box
            for key, box in (await _get_boxes(tab, remaining)).items()
            if box.width and 0 <= box.x + box.width / 2 <= image.width and -box.height < box.y < image.height
        }
        if outlines or not screenshots:
            screenshots.append(AnnotatedScreenshot(image.data, image.width, image.height, outlines))
        remaining = [key for key in remaining[1:] if key not in outlines]
        if not remaining:
            break
    return screenshots


async def _get_boxes(tab: Tab, keys: list[NodeKey]) -> dict[NodeKey, Box]:
    boxes: dict[NodeKey, Box] = {}
    for document in tab.page.tree.documents:
        if node_ids := [node_id for serial, node_id in keys if serial == document.serial]:
            node_boxes = await get_viewport_boxes(tab.page.tree, document, node_ids)
            boxes |= {(document.serial, node_id): box for node_id, box in node_boxes.items()}
    return boxes
