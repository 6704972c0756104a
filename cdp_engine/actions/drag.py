"""Dragging one element onto another, and dropping from outside the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..errors import ActionError, InvalidInput
from ..injected import api
from ..injected.results import DragState
from ..input.dispatcher import InputDispatcher
from ..input.drag import drag_to
from ..input.hit_target import HitTargetInterceptor, get_click_point
from ..page.elements.actionability import NotActionableError
from ..page.elements.resolver import Element, Target, format_target
from ..page.geometry import Point, to_top_viewport
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .code_writer import CodeWriter
from .fields import FilePath
from .upload import resolve_files

_DRAG_THRESHOLD_PIXELS = 8
_COPY_LINK_OR_MOVE = 1 | 2 | 16


@dataclass(frozen=True, kw_only=True)
class Drag(ReplayableAction, action_name="drag"):
    """Drag `target` onto `destination`."""

    target: Target
    destination: Target

    async def run(self, context: ActionContext) -> None:
        page, dispatcher, mouse = context.page, context.input, context.input.mouse

        async def check_destination(element: Element) -> Element:
            await get_click_point(element)  # Otherwise an element that covers it would receive the drop.
            return element

        async def press_source(element: Element) -> None:
            source_locator = await context.get_locator(element, self.target)
            destination_locator = await context.get_locator(destination, self.destination)
            context.record(replace(self, target=source_locator, destination=destination_locator))
            interceptor = HitTargetInterceptor(dispatcher, element)
            point = await interceptor.install()
            await dispatcher.wait_for_input_ack(mouse.move(point) + mouse.down("left"), is_last=False)
            try:
                await interceptor.verify()
            except NotActionableError:
                mouse.release_all()
                raise

        destination = await retry_until_actionable(context, self.destination, check_destination)
        try:
            await retry_until_actionable(context, self.target, press_source)
            # The drag has to start before the page is scrolled to the destination.
            await drag_to(dispatcher, Point(mouse.position.x + _DRAG_THRESHOLD_PIXELS, mouse.position.y), 1)
            await drag_to(dispatcher, await _get_drop_point(destination))
            await drag_to(dispatcher, await _get_drop_point(destination), 1)  # A list may have made room meanwhile.
            if mouse.drag_data is not None and not (await _get_drag_state(dispatcher, destination))["isAccepted"]:
                labels = format_target(page, self.destination), format_target(page, self.target)
                raise ActionError("{} does not accept {}. Nothing was dropped.".format(*labels))
            await dispatcher.wait_for_input_ack(mouse.up("left"))
        finally:
            mouse.release_all()

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.locate(self.target), "dragTo", writer.locate(self.destination))


@dataclass(frozen=True, kw_only=True)
class Drop(ReplayableAction, action_name="drop"):
    """Drop files, or data by MIME type, on an element, as if from another program."""

    target: Target
    paths: Sequence[FilePath] = ()
    data: Mapping[str, str] = field(default_factory=dict)

    async def run(self, context: ActionContext) -> None:
        if not self.paths and not self.data:
            raise InvalidInput("Give paths or data to drop.")
        page, dispatcher, mouse = context.page, context.input, context.input.mouse
        files = await resolve_files(page, self.paths)
        items = [{"mimeType": mime_type, "data": text} for mime_type, text in self.data.items()]

        async def drop(element: Element) -> None:
            context.record(replace(self, target=await context.get_locator(element, self.target), paths=files))
            point = await get_click_point(element)
            mouse.start_drag({"items": items, "files": files, "dragOperationsMask": _COPY_LINK_OR_MOVE})
            await dispatcher.wait_for_input_ack(mouse.move(point), is_last=False)
            state = await _get_drag_state(dispatcher, element)
            if not state["hasArrived"] and element.document.session is not page.session:
                mouse.release_all()
                raise NotActionableError("undrawn")
            if not state["isAccepted"]:
                raise ActionError(f"{format_target(page, self.target)} does not accept this drop. Nothing was dropped.")
            await dispatcher.wait_for_input_ack(mouse.up("left"))

        try:
            await retry_until_actionable(context, self.target, drop)
        finally:
            mouse.release_all()

    def to_playwright(self, writer: CodeWriter) -> None:
        payload = {name: item for name, item in (("files", self.paths), ("data", self.data)) if item}
        writer.add_call(writer.locate(self.target), "drop", payload)


async def _get_drop_point(element: Element) -> Point:
    try:
        return await get_click_point(element)
    except NotActionableError:  # The dragged element may itself cover the destination.
        return await to_top_viewport(
            element.page.tree, element.document, Point(**await element.call(api.scroll_into_view))
        )


async def _get_drag_state(dispatcher: InputDispatcher, element: Element) -> DragState:
    # A page that has seen only `dragenter` at an element accepts or refuses it on the next move.
    await dispatcher.wait_for_input_ack(dispatcher.mouse.move(dispatcher.mouse.position), is_last=False)
    state = await dispatcher.call_injected(element.document, api.get_drag_state())
    return state or DragState(hasStarted=False, hasArrived=False, isAccepted=False)
