"""Hit targets: a point at which the pointer reaches an element, and the check that it did.

Between processes, the browser routes the pointer by the last drawn frame, which may lag behind the layout.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import ActionError
from ..injected import api
from ..page.accessibility.document import Document
from ..page.elements.actionability import NotActionableError, raise_if_not_actionable
from ..page.elements.resolver import Element
from ..page.geometry import Point
from ..page.page import Page
from ..utils.retry import retry
from .delivery import verify_input_delivery
from .dispatcher import InputDispatcher
from .mouse import Button

_MAX_HIT_TEST_COUNT = 3


class _HitTarget(NamedTuple):
    point: Point
    is_frame_element: bool


async def get_click_point(element: Element) -> Point:
    """A point in the top viewport that reaches `element` through any frames, after scrolling if necessary."""
    return (await _find_hit_target(element, intercept=False)).point


async def click_element(
    dispatcher: InputDispatcher,
    element: Element,
    button: Button = "left",
    count: int = 1,
    modifiers: Sequence[str] = (),
) -> str:
    """Move, press and release in one write. Return why the press produced no click event, if it did not."""
    interceptor = HitTargetInterceptor(dispatcher, element)
    point = await interceptor.install()
    with dispatcher.keyboard.hold_modifiers(modifiers):
        await dispatcher.wait_for_input_ack(dispatcher.mouse.click(point, button, count))
    return await interceptor.verify()


async def move_pointer(dispatcher: InputDispatcher, point: Point, *, is_last: bool = False) -> None:
    """Raise NotActionableError if the move fell through an out-of-process frame that is not drawn yet."""
    await dispatcher.wait_for_input_ack(dispatcher.mouse.move(point), is_last=is_last)
    page = dispatcher.page
    embedders = _get_oopif_embedders(page).intersection(page.tree.injected_documents)
    if any([await dispatcher.call_injected(embedder, api.take_move_fall_through()) for embedder in embedders]):
        raise NotActionableError("undrawn")


async def wait_for_pointer_routing(dispatcher: InputDispatcher, point: Point, *, is_last: bool = False) -> None:
    """Before input by coordinates, wait until the browser routes `point` according to the current layout."""
    page = dispatcher.page
    if dispatcher.mouse.buttons or not _get_oopif_embedders(page):
        return

    async def move_after_paint() -> None:
        await dispatcher.call_injected(page.tree.main, api.wait_for_paint())
        await move_pointer(dispatcher, point, is_last=is_last)

    try:
        await retry(move_after_paint, timeout=page.timeouts.action, retry_on=NotActionableError, sleep=page.sleep)
    except NotActionableError:
        raise ActionError(
            f"The frame at ({point.x:g}, {point.y:g}) is not drawn yet. Waited {page.timeouts.action:g} s."
        ) from None


class HitTargetInterceptor:
    """Between `install` and `verify`, every document swallows a press that would not reach the element."""

    def __init__(self, dispatcher: InputDispatcher, element: Element) -> None:
        self._dispatcher, self._element = dispatcher, element
        documents = dispatcher.page.tree.injected_documents
        self._other_documents = [document for document in documents if document is not element.document]

    async def install(self) -> Point:
        """Return the point to press."""
        page, document = self._dispatcher.page, self._element.document
        for other in self._other_documents:  # Before an awaited call, since input can overtake an unawaited one.
            other.world.send(api.block_pointer())
        target = await _find_hit_target(self._element, intercept=True)
        if target.is_frame_element:
            for inner in [other for other in self._other_documents if document in _get_ancestors(page, other)]:
                await self._remove_from(inner)
        if _get_oopif_embedders(page) and (target.is_frame_element or document.session is not page.session):
            await move_pointer(self._dispatcher, target.point)
        return target.point

    async def verify(self) -> str:
        """Raise unless the element received the press. Return why that produced no click event, if it did not."""
        result = await self._dispatcher.call_injected(self._element.document, api.remove_interceptor())
        if result is None or (result["wasReceived"] and not result["isUnobservable"]):
            for other in self._other_documents:
                other.world.send(api.remove_interceptor())
            return result["lostClickReason"] if result else ""
        misses = [result["wrongTarget"], *[await self._remove_from(other) for other in list(self._other_documents)]]
        if not any(misses):
            await verify_input_delivery(self._dispatcher)
        if any(misses) or not result["isUnobservable"]:
            raise NotActionableError("missed", next(filter(None, misses), ""))
        return result["lostClickReason"]

    async def _remove_from(self, other: Document) -> str:
        self._other_documents.remove(other)
        return await self._dispatcher.remove_interceptor(other)


async def _find_hit_target(element: Element, *, intercept: bool) -> _HitTarget:
    page = element.page
    may_be_undrawn = not intercept  # An intercepted press is retried on a miss, so it need not wait for a paint.
    for _ in range(_MAX_HIT_TEST_COUNT):
        result = innermost = await element.call(api.find_click_point, intercept=intercept)
        raise_if_not_actionable(result)
        may_be_undrawn, document = may_be_undrawn or result["hasScrolled"], element.document
        while owner := page.tree.get_frame_owner(document):
            document = owner[0]
            result = await Element(page, *owner).call(
                api.find_frame_click_point, result["x"], result["y"], intercept=intercept
            )
            raise_if_not_actionable(result)
            may_be_undrawn = may_be_undrawn or result["hasScrolled"]
        if not may_be_undrawn or not _get_oopif_embedders(page):
            break
        await document.world.call(api.wait_for_paint())
        may_be_undrawn = False
    point = Point(result["x"], result["y"])
    if page.emulation.is_mobile:
        point = Point(**await document.world.call(api.map_point_to_visual_viewport(*point)))
    return _HitTarget(point, innermost["isFrameElement"])


def _get_oopif_embedders(page: Page) -> set[Document]:
    """The documents that embed an out-of-process frame."""
    pairs = ((frame, page.frames.get(frame.parent_id)) for frame in page.frames)
    embedders = (parent for frame, parent in pairs if parent and parent.session is not frame.session)
    return set(map(page.tree.get_frame_document, embedders))


def _get_ancestors(page: Page, document: Document) -> list[Document]:
    owner = page.tree.get_frame_owner(document)
    return [owner[0], *_get_ancestors(page, owner[0])] if owner else []
