"""Key events. A press is written whole before anything is awaited, so a cancelled call leaves no key down."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..page.page import Page
from ..protocol import Json
from .keyboard_layout import (
    KEYS,
    MODIFIER_BITS,
    Chord,
    Key,
    apply_modifiers,
    get_modifier_bits,
    parse_chord,
    parse_modifiers,
)
from .mac_commands import get_mac_commands

_NUMPAD_LOCATION = 3


class Keyboard:
    """Each method writes its events at once, and returns their acknowledgements."""

    def __init__(self, page: Page) -> None:
        self.held_keys: list[Key] = []
        self._send = page.session.send
        self._on_mac = "Macintosh" in page.context_state.user_agent

    @property
    def modifier_bits(self) -> int:
        return get_modifier_bits(self.held_keys)

    def parse_chord(self, text: str) -> Chord:
        """Its key is the one that results with the modifiers that are held."""
        chord = parse_chord(text, on_mac=self._on_mac)
        return Chord(chord.modifiers, apply_modifiers(chord.key, self.held_keys))

    def press(self, chord: Chord) -> list[asyncio.Future[Json]]:
        keys = [*(key for key in chord.modifiers if not self._is_held(key)), chord.key]
        return [ack for key in keys for ack in self.down(key)] + [ack for key in reversed(keys) for ack in self.up(key)]

    def type(self, character: str) -> list[asyncio.Future[Json]]:
        return self.press(self.parse_chord(character)) if character in KEYS else self.insert(character)

    def insert(self, text: str) -> list[asyncio.Future[Json]]:
        return [self._send("Input.insertText", {"text": text})]

    def down(self, key: Key) -> list[asyncio.Future[Json]]:
        modifiers = {held.key for held in self.held_keys if held.key in MODIFIER_BITS and held != key}
        if not (is_repeat := self._is_held(key)):
            self.held_keys.append(key)
        event = self._create_event("keyDown" if key.text else "rawKeyDown", key) | {
            "text": key.text,
            "autoRepeat": is_repeat,
        }
        if self._on_mac and (commands := get_mac_commands(modifiers, key.code)):
            event["commands"] = commands
        return [self._send("Input.dispatchKeyEvent", event)]

    def up(self, key: Key) -> list[asyncio.Future[Json]]:
        self.held_keys = [held for held in self.held_keys if not _is_same_key(held, key)]
        return [self._send("Input.dispatchKeyEvent", self._create_event("keyUp", key), urgent=True)]

    def release_all(self) -> None:
        while self.held_keys:
            self.up(self.held_keys[-1])

    @contextmanager
    def hold_modifiers(self, names: Sequence[str]) -> Iterator[None]:
        keys = [key for key in parse_modifiers(names, on_mac=self._on_mac) if not self._is_held(key)]
        for key in keys:
            self.down(key)
        try:
            yield
        finally:
            for key in reversed(keys):
                self.up(key)

    def _is_held(self, key: Key) -> bool:
        return any(_is_same_key(held, key) for held in self.held_keys)

    def _create_event(self, event_type: str, key: Key) -> Json:
        return {
            "type": event_type,
            "key": key.key,
            "code": key.code,
            "windowsVirtualKeyCode": key.key_code,
            "location": key.location,
            "isKeypad": key.location == _NUMPAD_LOCATION,
            "modifiers": self.modifier_bits | (MODIFIER_BITS["Shift"] if key.shifted else 0),
        }


def _is_same_key(first: Key, second: Key) -> bool:
    """By position, since a modifier changes what a key types."""
    return (first.code or first.key) == (second.code or second.key)
