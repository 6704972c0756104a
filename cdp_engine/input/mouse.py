"""Mouse events. While the left button is down, a native drag is intercepted, or the system would run it."""

import asyncio
from collections.abc import Callable
from typing import Literal

from ..page.geometry import Point
from ..page.page import Page
from ..protocol import Json

type Button = Literal["left", "right", "middle"]

_BUTTON_BITS: dict[Button, int] = {"left": 1, "right": 2, "middle": 4}


class Mouse:
    """Each method writes its events at once, and returns their acknowledgements."""

    def __init__(self, page: Page, get_modifier_bits: Callable[[], int]) -> None:
        self.position = Point(0, 0)
        self.buttons: list[Button] = []
        self.drag_data: Json | None = None
        """The data of the native drag under way."""
        self._has_sent_drag_enter = False
        self._page = page
        self._get_modifier_bits = get_modifier_bits
        page.session.on("Input.dragIntercepted", lambda event: self.start_drag(event["data"]))

    def click(self, point: Point, button: Button, count: int) -> list[asyncio.Future[Json]]:
        self.position = point
        acks = [self._send("mouseMoved", self._last_button)]
        for number in range(1, count + 1):
            self.buttons.append(button)
            acks.append(self._send("mousePressed", button, clickCount=number, force=0.5))
            self.buttons.pop()
            acks.append(self._send("mouseReleased", button, clickCount=number))
        return acks

    def move(self, point: Point) -> list[asyncio.Future[Json]]:
        self.position = point
        if self.drag_data is None:
            return [self._send("mouseMoved", self._last_button, force=0.5 if self.buttons else 0)]
        kinds = ["dragOver"] if self._has_sent_drag_enter else ["dragEnter", "dragOver"]
        self._has_sent_drag_enter = True
        return [self._send_drag(kind) for kind in kinds]

    def down(self, button: Button, count: int = 1) -> list[asyncio.Future[Json]]:
        if button not in self.buttons:
            self.buttons.append(button)
        if button == "left":
            self._page.session.send("Input.setInterceptDrags", {"enabled": True})
        return [self._send("mousePressed", button, clickCount=count, force=0.5)]

    def up(self, button: Button, count: int = 1, *, drop: bool = True) -> list[asyncio.Future[Json]]:
        if button in self.buttons:
            self.buttons.remove(button)
        if button == "left":
            self._page.session.send("Input.setInterceptDrags", {"enabled": False}, urgent=True)
            if self.drag_data is not None:
                acks = [self._send_drag("drop" if drop else "dragCancel")]
                self.drag_data = None
                return acks
        return [self._send("mouseReleased", button, clickCount=count)]

    def wheel(self, across: float, down: float) -> list[asyncio.Future[Json]]:
        return [self._send("mouseWheel", "none", deltaX=across, deltaY=down)]

    def start_drag(self, data: Json) -> None:
        self.drag_data, self._has_sent_drag_enter = data, False
        self._page.condition.notify_all()

    def release_all(self) -> None:
        """Release whatever is held, without dropping it."""
        while self.buttons or self.drag_data is not None:
            self.up(self.buttons[-1] if self.buttons else "left", drop=False)

    @property
    def _last_button(self) -> str:
        return self.buttons[-1] if self.buttons else "none"

    def _send(self, kind: str, button: str, **more: float) -> asyncio.Future[Json]:
        bits = sum({_BUTTON_BITS[held] for held in self.buttons})
        event = {"type": kind, **self.position._asdict(), "button": button, "buttons": bits, **more}
        event["modifiers"] = self._get_modifier_bits()
        return self._page.session.send("Input.dispatchMouseEvent", event, urgent=kind == "mouseReleased")

    def _send_drag(self, kind: str) -> asyncio.Future[Json]:
        event = {
            "type": kind,
            **self.position._asdict(),
            "data": self.drag_data,
            "modifiers": self._get_modifier_bits(),
        }
        return self._page.session.send("Input.dispatchDragEvent", event, urgent=kind == "dragCancel")
