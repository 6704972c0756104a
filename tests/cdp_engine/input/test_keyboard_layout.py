"""Property tests of chord parsing and key events. No browser is needed."""

from contextlib import suppress
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from cdp_engine import InvalidInput
from cdp_engine.input.keyboard import Keyboard
from cdp_engine.input.keyboard_layout import KEYS, MODIFIER_BITS, parse_chord

MODIFIER_LISTS = st.lists(st.sampled_from(list(MODIFIER_BITS)), unique=True)
KEY_NAMES = st.sampled_from([name for name, key in KEYS.items() if key.key not in MODIFIER_BITS])


def get_key_events(chord, user_agent="Linux"):
    session = SimpleNamespace(send=lambda _method, event, **_: event)
    keyboard = Keyboard(SimpleNamespace(session=session, context_state=SimpleNamespace(user_agent=user_agent)))
    return keyboard.press(keyboard.parse_chord(chord))


@given(MODIFIER_LISTS, KEY_NAMES)
def test_keys_are_pressed_in_order_and_released_in_reverse(modifiers, key):
    events = get_key_events("+".join([*modifiers, key]))
    down_events, up_events = events[: len(modifiers) + 1], events[len(modifiers) + 1 :]
    assert [event["key"] for event in down_events[:-1]] == modifiers and down_events[-1]["code"] == KEYS[key].code
    assert [(event["type"], event["code"]) for event in up_events] == [
        ("keyUp", event["code"]) for event in down_events[::-1]
    ]
    assert all(down_events[-1]["modifiers"] & MODIFIER_BITS[name] for name in modifiers)
    assert not modifiers or up_events[-1]["modifiers"] == 0


@given(MODIFIER_LISTS, KEY_NAMES)
def test_shortcut_inserts_no_text(modifiers, key):
    typed = "".join(event.get("text", "") for event in get_key_events("+".join([*modifiers, key])))
    assert bool(typed) == bool(KEYS[key].text and set(modifiers) <= {"Shift"})


@given(st.characters().filter(str.isprintable))
def test_printable_character_inserts_itself(character):
    assert get_key_events(character)[0]["text"] == character


@given(st.lists(st.sampled_from(["+", "ctrl", "Shift", "a", "Enter", " "]) | st.text(max_size=2)).map("".join))
def test_any_text_parses_to_valid_modifiers_or_raises(text):
    with suppress(InvalidInput):
        assert all(key.key in MODIFIER_BITS for key in parse_chord(text, on_mac=False).modifiers)


def test_macos_uses_meta_and_an_editing_command():
    down = get_key_events("ControlOrMeta+a", "Macintosh")[1]
    assert (down["modifiers"], down["commands"]) == (MODIFIER_BITS["Meta"], ["selectAll"])
