"""Keys, sent to whichever element has the focus."""

from dataclasses import dataclass, replace
from typing import ClassVar

from ..errors import InvalidInput
from ..input.delivery import verify_input_delivery
from ..input.keyboard_layout import Chord, Key, format_chord, get_modifier_bits, parse_chord
from ..utils.text import quote_text
from .action import ActionContext, ReplayableAction
from .code_writer import CodeWriter
from .fields import Keyword

_CODES_UNKNOWN_TO_PLAYWRIGHT = frozenset({"", "MediaStop", *(f"F{number}" for number in range(13, 25))})


@dataclass(frozen=True, kw_only=True)
class PressKey(ReplayableAction, action_name="press_key"):
    """Press a key or a chord, such as `Enter` or `ControlOrMeta+a`."""

    key: Keyword

    async def run(self, context: ActionContext) -> None:
        context.record(replace(self, key=format_chord(context.input.keyboard.parse_chord(self.key), self.key)))
        context.input.arm()
        await context.input.press_key(self.key)
        await verify_input_delivery(context.input)

    def to_playwright(self, writer: CodeWriter) -> None:
        chord, keyboard = parse_chord(self.key, on_mac=False), f"{writer.page}.keyboard"
        if chord.key.code not in _CODES_UNKNOWN_TO_PLAYWRIGHT:
            writer.add_call(keyboard, "press", self.key)
            return
        for modifier in chord.modifiers:
            writer.add_call(keyboard, "down", modifier.key)
        _add_cdp_key_event(writer, chord, is_press=True)
        _add_cdp_key_event(writer, chord, is_press=False)
        for modifier in reversed(chord.modifiers):
            writer.add_call(keyboard, "up", modifier.key)


@dataclass(frozen=True, kw_only=True)
class KeyDown(ReplayableAction, action_name="key_down"):
    """Press one key and hold it. A held modifier applies to later keys and clicks."""

    is_press: ClassVar[bool] = True
    key: Keyword

    async def run(self, context: ActionContext) -> None:
        keyboard = context.input.keyboard
        key = self._get_single_key(keyboard.parse_chord(self.key))
        context.record(replace(self, key=format_chord(context.input.keyboard.parse_chord(self.key), self.key)))
        context.input.arm()
        await context.input.wait_for_input_ack(keyboard.down(key) if self.is_press else keyboard.up(key))
        await verify_input_delivery(context.input)

    def to_playwright(self, writer: CodeWriter) -> None:
        chord = parse_chord(self.key, on_mac=False)
        if chord.key.code in _CODES_UNKNOWN_TO_PLAYWRIGHT:
            _add_cdp_key_event(writer, chord, is_press=self.is_press)
        else:
            writer.add_call(f"{writer.page}.keyboard", "down" if self.is_press else "up", self.key)

    def _get_single_key(self, chord: Chord) -> Key:
        if chord.modifiers:
            raise InvalidInput(f"`key` must be one key, got the chord {quote_text(self.key)}. Give each key in turn.")
        return chord.key


class KeyUp(KeyDown, action_name="key_up"):
    """Release one key."""

    is_press = False


def _add_cdp_key_event(writer: CodeWriter, chord: Chord, *, is_press: bool) -> None:
    """Playwright refuses a key that a US keyboard lacks."""
    session = writer.format_await(writer.format_call(writer.context, "newCDPSession", writer.page))
    event = {
        "type": "keyDown" if is_press else "keyUp",
        "key": chord.key.key,
        "code": chord.key.code,
        "windowsVirtualKeyCode": chord.key.key_code,
        "modifiers": get_modifier_bits(chord.modifiers),
        "text": chord.key.text * is_press,
    }
    writer.add_call(session if writer.is_python else f"({session})", "send", "Input.dispatchKeyEvent", event)
