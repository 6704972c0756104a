import re

from hypothesis import given
from hypothesis import strategies as st

from cdp_engine.utils.text import get_byte_size, quote_text, to_block_quote, to_single_line, truncate, truncate_bytes

PIECES = [
    "\n",
    "\r",
    "\u2028",
    "\x85",
    "\x1b",
    "\0",
    "\ud83d",
    "\\",
    "n",
    '"',
    "`",
    "``",
    "[ref",
    "=",
    "[ref=e1]",
    "### ",
]
HOSTILE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)
PRINTABLE = st.text('\n\\n"a é')
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]")


@given(HOSTILE, st.sampled_from([to_single_line, quote_text]))
def test_escaped_text_cannot_start_a_line_or_fence_or_imitate_a_ref(text, escape):
    escaped = escape(text)
    assert len(f"{escaped}.".splitlines()) == 1
    assert "[ref=" not in escaped and "```" not in escaped and not UNPRINTABLE.search(escaped)


@given(HOSTILE)
def test_a_name_cannot_close_its_own_quotes(text):
    assert re.fullmatch(r'"(?:[^"\\]|\\.)*"', quote_text(text))


@given(PRINTABLE)
def test_an_escaped_line_break_is_distinct_from_a_backslash(text):
    def unescape(match):
        pairs, is_break = divmod(len(match[1]), 2)
        return "\\" * pairs + ("\n" if is_break else "n")

    assert re.sub(r"(\\+)n", unescape, to_single_line(text)) == text


@given(HOSTILE)
def test_every_line_of_a_quotation_is_marked(text):
    escaped = to_block_quote(text)
    assert all(line.startswith(">") for line in escaped.splitlines())
    assert "[ref=" not in escaped and not UNPRINTABLE.search(escaped)


@given(st.text(), st.integers(1, 30))
def test_truncation_keeps_the_longest_prefix_that_fits(text, limit):
    part = truncate_bytes(text, limit)
    assert text.startswith(part) and get_byte_size(part) == len(part.encode()) <= limit
    assert part == text or get_byte_size(text[: len(part) + 1]) > limit
    assert len(truncate(text, limit)) <= limit
