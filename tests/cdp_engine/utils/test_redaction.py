import base64
import html
import json
import re
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdp_engine.snapshot.refs import RefMap
from cdp_engine.snapshot.renderer import NodeRenderer
from cdp_engine.snapshot.snapshot_node import SnapshotNode
from cdp_engine.utils.redaction import Redactor
from cdp_engine.utils.text import truncate
from cdp_engine.utils.text_match import normalize_text

MIDDLE = st.text(st.sampled_from("aZ09 \t\n\\/\"'<&%+=.*(é€ß🐢"), min_size=4, max_size=12)

SECRETS = MIDDLE.map("Q7{}x".format)

ENCODINGS = [
    str,
    str.upper,
    str.lower,
    normalize_text,
    quote,
    quote_plus,
    html.escape,
    lambda text: quote(quote(text, safe="")),
    lambda text: quote(quote_plus(text)),
    lambda text: quote(text.replace("\n", "\r\n")),
    lambda text: quote(text, encoding="cp1252", errors="xmlcharrefreplace"),
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/").replace("<", "\\u003c"),
    lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    lambda text: quote(json.dumps(text, ensure_ascii=False)[1:-1]),
]


@given(SECRETS)
def test_a_secret_is_replaced_whole_in_any_encoding(secret):
    redact = Redactor({"KEY": secret})
    for encode in ENCODINGS:
        assert redact(f"[{encode(secret)}]") == "[<secret>KEY</secret>]", encode(secret)


@given(SECRETS, st.binary(max_size=5), st.binary(max_size=5), st.booleans())
def test_a_secret_is_found_anywhere_in_base64(secret, before, after, in_url):
    encoded = base64.b64encode(before + secret.encode() + after).decode()
    assert "<secret>KEY</secret>" in Redactor({"KEY": secret})(quote(encoded, safe="") if in_url else encoded)


@given(st.text("abcdef0123", min_size=12, max_size=40).map("7a{}".format), st.integers(7, 11))
def test_a_truncated_secret_is_still_hidden(secret, limit):
    assert Redactor({"KEY": secret})(truncate(secret, limit)) == "<secret>KEY</secret>…"


@given(st.text("ef1r=[]", max_size=4), st.text("ef1r=[] ", max_size=12))
def test_no_secret_damages_a_ref(secret, text):
    node = SnapshotNode((1, 1), "button", name=text + secret, text=secret, has_ref=True)
    rendered = NodeRenderer(RefMap(), Redactor({"KEY": secret})).render_node((node,))
    assert rendered.startswith("button") and re.findall(r"\[ref=\w*\]", rendered) == ["[ref=e1]"]


@given(st.sampled_from(["secret>KEY", "</secret", "<secret>"]) | SECRETS)
def test_redaction_is_idempotent(secret):
    redact = Redactor({"KEY": secret})
    assert redact(redact(f"[{secret}]")) == "[<secret>KEY</secret>]"


@given(SECRETS, st.text("bcd \n<>%"))
def test_other_text_is_left_alone(secret, text):
    assert Redactor({"KEY": secret, "EMPTY": ""})(text) == text


def test_a_secret_of_look_alike_characters_does_not_stall_the_search():
    for character in " \\%":
        text = f"a{character * 80}"
        assert Redactor({"KEY": f"a{character * 40}z"})(text) == text


@pytest.mark.parametrize(
    "value", ["test", "1", "1234", "true", "password", "Production", "12345678", "127.0.0.1", "My Shop", "2026-07-01"]
)
def test_a_common_value_is_hidden_only_under_a_credential_name(value):
    redact = Redactor({"KEY": value})
    redact.add_password(value)
    text = f'La{value}s, {value}. /?q={quote(value)} {{"title": "{value}"}}'
    assert redact(text) == text
    assert redact(f"user=ann&password={quote_plus(value)}&x=1") == "user=ann&password=<secret>KEY</secret>&x=1"
    assert redact(json.dumps({"newPassword": value})) == '{"newPassword": "<secret>KEY</secret>"}'
    assert redact.redact_field("pin", value) == "<secret>KEY</secret>"


def test_a_word_with_digits_is_hidden_only_as_a_whole():
    redact = Redactor({"KEY": "test123"})
    assert redact("Latest1234 a%20test123") == "Latest1234 a%20<secret>KEY</secret>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GET http://ann:pw@host/a@b", "GET http://ann:••••••••@host/a@b"),
        ("wss://ann:p@ss@host", "wss://ann:••••••••@host"),
        ("http://host:8000/ann:x@y", "http://host:8000/ann:x@y"),
        ("http://host:8000,ann@example.com", "http://host:8000,ann@example.com"),
    ],
)
def test_a_password_in_a_url_is_always_hidden(text, expected):
    assert Redactor()(text) == expected
