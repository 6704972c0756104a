"""Blink runs the editing commands on every platform, so a Mac user agent is enough to test them."""

import pytest

from cdp_engine import Browser, BrowserOptions

# The caret starts between "tw" and "o".
TEXT, CARET = "one two three\nfour", 6


@pytest.fixture(scope="module")
async def browser():
    async with await Browser.open(BrowserOptions(headless=True, args=["--user-agent=Macintosh"])) as mac_browser:
        yield mac_browser


@pytest.mark.parametrize(
    ("chord", "expected"),
    [
        ("Shift+Meta+ArrowLeft", [TEXT, 0, 6]),
        ("Shift+Meta+ArrowRight", [TEXT, 6, 13]),
        ("Shift+Meta+ArrowDown", [TEXT, 6, 18]),
        ("Shift+Alt+ArrowLeft", [TEXT, 4, 6]),
        ("Alt+ArrowDown", [TEXT, 13, 13]),
        ("Control+a", [TEXT, 0, 0]),
        ("Control+e", [TEXT, 13, 13]),
        ("Control+Shift+e", [TEXT, 6, 13]),
        ("Control+k", ["one tw\nfour", 6, 6]),
        ("Control+d", ["one tw three\nfour", 6, 6]),
    ],
)
async def test_a_chord_edits_as_on_macos(chord, expected, tab, load_html):
    await load_html(
        f"<textarea id=t>{TEXT}</textarea><script>t.focus(); t.setSelectionRange({CARET}, {CARET})</script>"
    )
    await tab.press_key(chord)
    assert (await tab.evaluate("[t.value, t.selectionStart, t.selectionEnd]")).value == expected
