"""The mouse by coordinates, in CSS pixels of the viewport."""

from dataclasses import dataclass
from typing import ClassVar

from ..errors import InvalidInput
from ..injected import api
from ..input.delivery import verify_input_delivery
from ..input.drag import DRAG_STEP_COUNT, drag_to
from ..input.hit_target import wait_for_pointer_routing
from ..input.mouse import Button
from ..page.geometry import Point
from .action import ActionContext, ReplayableAction
from .code_writer import CodeWriter

_MAX_CLICK_COUNT = 10
_MAX_HOLD_SECONDS = 30


@dataclass(frozen=True, kw_only=True)
class ClickAt(ReplayableAction, action_name="click_at"):
    """Click `count` times at a point, holding the button for `hold` seconds."""

    x: float
    y: float
    button: Button = "left"
    count: int = 1
    hold: float = 0

    def __post_init__(self) -> None:
        if not 1 <= self.count <= _MAX_CLICK_COUNT:
            raise InvalidInput(f"`count` must be between 1 and {_MAX_CLICK_COUNT}, got {self.count}.")
        if not 0 <= self.hold <= _MAX_HOLD_SECONDS:
            raise InvalidInput(f"`hold` must be between 0 and {_MAX_HOLD_SECONDS} seconds, got {self.hold:g}.")

    async def run(self, context: ActionContext) -> None:
        dispatcher, point = context.input, await _validate_point(context, self.x, self.y)
        context.record(self)
        dispatcher.arm()
        await wait_for_pointer_routing(dispatcher, point)
        if self.hold:
            await self._press_and_hold(context, point)
        else:
            await dispatcher.wait_for_input_ack(dispatcher.mouse.click(point, self.button, self.count))
        await verify_input_delivery(dispatcher)

    def to_playwright(self, writer: CodeWriter) -> None:
        options = {"clickCount": None if self.count == 1 else self.count, "delay": self.hold * 1000 or None}
        writer.add_call(f"{writer.page}.mouse", "click", self.x, self.y, button=_omit_left(self.button), **options)

    async def _press_and_hold(self, context: ActionContext, point: Point) -> None:
        dispatcher, mouse = context.input, context.input.mouse
        try:
            for number in range(1, self.count + 1):
                await dispatcher.wait_for_input_ack(mouse.move(point) + mouse.down(self.button, number), is_last=False)
                await context.page.sleep(self.hold)
                await dispatcher.wait_for_input_ack(mouse.up(self.button, number), is_last=number == self.count)
        finally:
            mouse.release_all()


@dataclass(frozen=True, kw_only=True)
class MoveMouse(ReplayableAction, action_name="move_mouse"):
    """Move the pointer to a point. With a button held, it drags."""

    x: float
    y: float

    async def run(self, context: ActionContext) -> None:
        dispatcher, point = context.input, await _validate_point(context, self.x, self.y)
        context.record(self)
        dispatcher.arm()
        if dispatcher.mouse.buttons:
            await drag_to(dispatcher, point)
            return
        await wait_for_pointer_routing(dispatcher, point, is_last=True)
        await dispatcher.wait_for_input_ack(dispatcher.mouse.move(point))
        await verify_input_delivery(dispatcher)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(f"{writer.page}.mouse", "move", self.x, self.y)


@dataclass(frozen=True, kw_only=True)
class MouseDown(ReplayableAction, action_name="mouse_down"):
    """Press a button where the pointer is, and hold it."""

    is_press: ClassVar[bool] = True
    button: Button = "left"

    async def run(self, context: ActionContext) -> None:
        dispatcher, mouse = context.input, context.input.mouse
        context.record(self)
        dispatcher.arm()
        await wait_for_pointer_routing(dispatcher, mouse.position)
        await dispatcher.wait_for_input_ack(mouse.down(self.button) if self.is_press else mouse.up(self.button))
        await verify_input_delivery(dispatcher)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(f"{writer.page}.mouse", "down" if self.is_press else "up", button=_omit_left(self.button))


class MouseUp(MouseDown, action_name="mouse_up"):
    """Release a button where the pointer is."""

    is_press = False


@dataclass(frozen=True, kw_only=True)
class DragBetween(ReplayableAction, action_name="drag_between"):
    """Drag with the left button from one point to another."""

    start: tuple[float, float]
    end: tuple[float, float]

    async def run(self, context: ActionContext) -> None:
        dispatcher, mouse = context.input, context.input.mouse
        start, end = await _validate_point(context, *self.start), await _validate_point(context, *self.end)
        context.record(self)
        dispatcher.arm()
        await wait_for_pointer_routing(dispatcher, start)
        try:
            await dispatcher.wait_for_input_ack(mouse.move(start) + mouse.down("left"), is_last=False)
            await drag_to(dispatcher, end)
            await dispatcher.wait_for_input_ack(mouse.up("left"))
            await verify_input_delivery(dispatcher)
        finally:
            mouse.release_all()

    def to_playwright(self, writer: CodeWriter) -> None:
        mouse = f"{writer.page}.mouse"
        writer.add_call(mouse, "move", *self.start)
        writer.add_call(mouse, "down")
        writer.add_call(mouse, "move", *self.end, steps=DRAG_STEP_COUNT)
        writer.add_call(mouse, "up")


@dataclass(frozen=True, kw_only=True)
class Wheel(ReplayableAction, action_name="wheel"):
    """Turn the wheel where the pointer is, by pixels."""

    across: float
    down: float

    async def run(self, context: ActionContext) -> None:
        dispatcher = context.input
        context.record(self)
        dispatcher.arm()
        await wait_for_pointer_routing(dispatcher, dispatcher.mouse.position)
        await dispatcher.wait_for_input_ack(dispatcher.mouse.wheel(self.across, self.down))
        await dispatcher.call_injected(context.page.tree.main, api.wait_for_paint())
        await verify_input_delivery(dispatcher)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(f"{writer.page}.mouse", "wheel", self.across, self.down)


async def _validate_point(context: ActionContext, x: float, y: float) -> Point:
    width, height = await context.page.tree.main.world.call(api.get_viewport_size())
    if not (0 <= x < width and 0 <= y < height):
        raise InvalidInput(f"({x:g}, {y:g}) is outside the {width:g}x{height:g} viewport. Scroll first.")
    return Point(x, y)


def _omit_left(button: Button) -> Button | None:
    return None if button == "left" else button
