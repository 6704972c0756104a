"""Conversion of frame coordinates to the coordinates of the top-level viewport."""

from typing import NamedTuple

from ..injected import api
from .accessibility.document import Document
from .accessibility.page_tree import PageTree


class Point(NamedTuple):
    x: float
    y: float


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


async def to_top_viewport(tree: PageTree, document: Document, point: Point) -> Point:
    while owner := tree.get_frame_owner(document):
        document, node_id = owner
        frame = await document.world.get_handle(node_id)
        point = Point(**await document.world.call(api.map_point_from_frame(frame, *point)))
    return point


async def get_viewport_boxes(tree: PageTree, document: Document, node_ids: list[int]) -> dict[int, Box]:
    """Return the boxes of the elements in `node_ids` that still exist."""
    handles = await document.world.get_temporary_handles(node_ids)
    live_handles = {node_id: handle for node_id, handle in zip(node_ids, handles, strict=True) if handle}
    boxes, _ = await document.world.call(api.get_viewport_boxes(*live_handles.values()))
    origin, unit = [await to_top_viewport(tree, document, Point(offset, offset)) for offset in (0, 100)]
    scale_x, scale_y = (unit.x - origin.x) / 100, (unit.y - origin.y) / 100
    return {
        node_id: Box(origin.x + x * scale_x, origin.y + y * scale_y, width * scale_x, height * scale_y)
        for node_id, (x, y, width, height) in zip(live_handles, boxes, strict=True)
    }
