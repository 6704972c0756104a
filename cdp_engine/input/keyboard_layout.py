"""A US keyboard, and chords such as `Control+Shift+a`. No I/O."""

import re
import string
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..errors import InvalidInput
from ..utils.text import quote_text, truncate

MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}

_CHORD_SEPARATOR = re.compile(r"(?<=[^+])\+")


@dataclass(frozen=True)
class Key:
    key: str
    code: str
    key_code: int
    text: str = ""
    location: int = 0
    shifted: bool = False
    """Whether it takes Shift to type."""


@dataclass(frozen=True)
class Chord:
    modifiers: tuple[Key, ...]
    key: Key


def _build_layout() -> tuple[dict[str, Key], dict[str, Key]]:
    """The keys by name or character, and the shifted keys by code."""
    named = {
        **{"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34},
        **{"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40},
        **{"PrintScreen": 44, "Insert": 45, "Delete": 46, "ContextMenu": 93, "NumLock": 144, "ScrollLock": 145},
        **{"AudioVolumeMute": 173, "AudioVolumeDown": 174, "AudioVolumeUp": 175, "AltGraph": 225},
        **{"MediaTrackNext": 176, "MediaTrackPrevious": 177, "MediaStop": 178, "MediaPlayPause": 179},
        **{f"F{number}": 111 + number for number in range(1, 25)},
    }
    keys = {name: Key(name, name, key_code) for name, key_code in named.items()}
    keys["Enter"] = keys["\n"] = keys["\r"] = Key("Enter", "Enter", 13, "\r")
    keys["NumpadEnter"] = Key("Enter", "NumpadEnter", 13, "\r", 3)
    keys["Space"] = keys[" "] = Key(" ", "Space", 32, " ")
    for name, key_code in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items():
        keys[name] = keys[f"{name}Left"] = Key(name, f"{name}Left", key_code, location=1)
        keys[f"{name}Right"] = Key(name, f"{name}Right", key_code, location=2)
    pad = zip([*string.digits, "Multiply", "Add", "", "Subtract", "Decimal", "Divide"], "0123456789*+,-./", strict=True)
    for key_code, (name, text) in enumerate(pad, 96):
        if name:
            keys[f"Numpad{name}"] = Key(text, f"Numpad{name}", key_code, text, 3)
    printing = [
        *((f"Key{letter}", ord(letter), letter.lower() + letter) for letter in string.ascii_uppercase),
        *((f"Digit{digit}", ord(digit), digit + ")!@#$%^&*("[int(digit)]) for digit in string.digits),
        *[("Semicolon", 186, ";:"), ("Equal", 187, "=+"), ("Comma", 188, ",<"), ("Minus", 189, "-_")],
        *[("Period", 190, ".>"), ("Slash", 191, "/?"), ("Backquote", 192, "`~"), ("BracketLeft", 219, "[{")],
        *[("Backslash", 220, "\\|"), ("BracketRight", 221, "]}"), ("Quote", 222, "'\"")],
    ]
    with_shift = {}
    for code, key_code, texts in printing:
        keys[code] = keys[texts[0]] = Key(texts[0], code, key_code, texts[0])
        with_shift[code] = keys[texts[1]] = Key(texts[1], code, key_code, texts[1], shifted=True)
    return keys, with_shift


KEYS, _SHIFTED_KEYS = _build_layout()
_KEYS_BY_LOWERCASE_NAME = {name.lower(): key for name, key in KEYS.items() if len(name) > 1} | {
    alias: KEYS[name]
    for alias, name in {
        **{"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter"},
        **{"del": "Delete", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight"},
    }.items()
}


def parse_key(name: str, *, on_mac: bool) -> Key:
    if name.lower() == "controlormeta":
        return KEYS["Meta" if on_mac else "Control"]
    if key := KEYS.get(name) or _KEYS_BY_LOWERCASE_NAME.get(name.lower()):
        return key
    if len(name) == 1 and name.isprintable():
        return Key(name, "", 0, name)
    raise InvalidInput(
        f"{quote_text(truncate(name, 40))} is not a key. Use one character, or a name such as Enter, Tab or ArrowDown, "
        "after any of Control+, Shift+, Alt+ and Meta+."
    )


def parse_modifiers(names: Iterable[str], *, on_mac: bool) -> tuple[Key, ...]:
    keys = tuple(dict.fromkeys(parse_key(name, on_mac=on_mac) for name in names))
    if other := next((key for key in keys if key.key not in MODIFIER_BITS), None):
        raise InvalidInput(f"{quote_text(other.key)} is no modifier. Only Control, Shift, Alt and Meta can be held.")
    return keys


def parse_chord(text: str, *, on_mac: bool) -> Chord:
    *modifier_names, key_name = _CHORD_SEPARATOR.split(text)
    modifiers, key = parse_modifiers(modifier_names, on_mac=on_mac), parse_key(key_name, on_mac=on_mac)
    if modifiers and key.code.startswith("Key"):  # Control+A is how people write Control+a.
        key = KEYS[key.code]
    return Chord(modifiers, apply_modifiers(key, modifiers))


def format_chord(chord: Chord, text: str) -> str:
    """`chord`, which was parsed from `text`, with Playwright's key names. ControlOrMeta stays portable."""
    names = [
        "ControlOrMeta" if name.lower() == "controlormeta" else parse_key(name, on_mac=False).key
        for name in _CHORD_SEPARATOR.split(text)
    ]
    if names[-1] != "ControlOrMeta":
        names[-1] = chord.key.code if chord.key.location > 1 else chord.key.key
    return "+".join(names)


def apply_modifiers(key: Key, held_keys: Iterable[Key]) -> Key:
    """Shift changes what a key types, and with any other modifier it types nothing."""
    names = {held.key for held in held_keys} & MODIFIER_BITS.keys()
    if "Shift" in names and (shifted := _SHIFTED_KEYS.get(key.code)):
        key = replace(shifted, text=shifted.text if key.text else "")
    return replace(key, text="") if names - {"Shift"} else key


def get_modifier_bits(held_keys: Iterable[Key]) -> int:
    return sum({MODIFIER_BITS.get(key.key, 0) for key in held_keys})
