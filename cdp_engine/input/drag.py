"""Moving the pointer with a button held, whether the page follows the mouse or starts a native drag."""

from ..injected import api
from ..page.geometry import Point
from .dispatcher import InputDispatcher

DRAG_STEP_COUNT = 5
_DRAG_INTERCEPT_TIMEOUT = 1.0


async def drag_to(dispatcher: InputDispatcher, end: Point, step_count: int = DRAG_STEP_COUNT) -> None:
    start = dispatcher.mouse.position
    for step in range(1, step_count + 1):
        fraction = step / step_count
        await _move(dispatcher, Point(start.x + (end.x - start.x) * fraction, start.y + (end.y - start.y) * fraction))


async def _move(dispatcher: InputDispatcher, point: Point) -> None:
    page, mouse = dispatcher.page, dispatcher.mouse
    was_native_drag = mouse.drag_data is not None
    await dispatcher.wait_for_input_ack(mouse.move(point), is_last=False)
    if was_native_drag:
        return
    for document in page.tree.documents:
        if document.is_unresponsive:
            continue
        state = await dispatcher.call_injected(document, api.get_drag_state())
        if state and state["hasStarted"]:
            if await page.wait_until(lambda: mouse.drag_data is not None, _DRAG_INTERCEPT_TIMEOUT):
                await dispatcher.wait_for_input_ack(mouse.move(point), is_last=False)
            return
