"""Detecting dropped input. While the browser shows a prompt of its own, it acknowledges input and discards it."""

from ..errors import ActionError, PageHung
from ..injected import api
from ..page.accessibility.document import Document
from ..page.geometry import Point
from .dispatcher import InputDispatcher, Phase


async def verify_input_delivery(dispatcher: InputDispatcher) -> None:
    """After input that no interceptor saw, raise ActionError if the browser is keeping all input from the page."""
    tree = dispatcher.page.tree
    main = tree.main
    if main not in tree.injected_documents or await _has_received_input(dispatcher, main):
        return
    for document in tree.injected_documents:
        if (
            document is not main
            and await dispatcher.is_responsive(document)
            and await _has_received_input(dispatcher, document)
        ):
            return
    # The input may have gone where no script can listen, such as a select's popup.
    if await _drops_mouse_moves(dispatcher, main):
        raise ActionError(
            "The page got no input: the browser is showing a prompt of its own, such as to sign in, use a passkey "
            "or open another app. Have it answered in the window, or open the page in a new tab."
        )


async def _drops_mouse_moves(dispatcher: InputDispatcher, main: Document) -> bool:
    """Several points are probed, since a closed shadow root can hide a frame that takes the move."""
    mouse, start = dispatcher.mouse, dispatcher.mouse.position
    probe_points = await dispatcher.call_injected(main, api.get_input_probe_points(*start))
    points = [Point(*point) for point in probe_points or ()]
    if mouse.buttons:  # Any other move would drag.
        points = [start] if start in points and mouse.drag_data is None else []
    try:
        for point in points:
            await dispatcher.wait_for_input_ack(mouse.move(point), is_last=dispatcher.phase is Phase.INPUT_COMPLETE)
            if await _has_received_input(dispatcher, main):
                return False
        return bool(points)
    finally:
        if mouse.position != start:
            mouse.move(start)


async def _has_received_input(dispatcher: InputDispatcher, document: Document) -> bool:
    """A document that is navigating or busy counts as having received it."""
    try:
        return await dispatcher.call_injected(document, api.has_received_input()) is not False
    except PageHung:
        return True
