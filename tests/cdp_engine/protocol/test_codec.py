import itertools
import json

from hypothesis import given
from hypothesis import strategies as st

from cdp_engine.protocol.codec import NulFraming, decode, encode

TEXT = st.lists(st.sampled_from(["\ud83d", "\udc22", "\\", "\\ud83d", "u", '"', "\0", "é", "🐢"]) | st.text()).map(
    "".join
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


def replace_lone_surrogates(text):
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@given(st.lists(VALUES, max_size=5), st.data())
def test_framing_is_independent_of_chunk_boundaries(values, data):
    messages = [{"params": value} for value in values]
    stream = b"".join(encode(message) + b"\0" for message in messages)
    offsets = sorted(data.draw(st.lists(st.integers(0, len(stream)))))
    framing = NulFraming()
    chunks = [stream[start:end] for start, end in itertools.pairwise([0, *offsets, len(stream)])]
    assert [decode(raw) for chunk in chunks for raw in framing.feed(chunk)] == messages


@given(TEXT)
def test_decode_replaces_only_lone_surrogates(text):
    assert decode(json.dumps({"text": text}).encode()) == {"text": replace_lone_surrogates(text)}


@given(TEXT)
def test_any_text_can_be_sent(text):
    raw = encode({"text": text})
    assert b"\0" not in raw and decode(raw) == {"text": replace_lone_surrogates(text)}
