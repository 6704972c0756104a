import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdp_engine.network.globs import compile_glob


@pytest.mark.parametrize(
    ("glob", "url", "matches"),
    [
        ("**/api/*", "http://a/api/user", True),
        ("**/api/*", "http://a/api/user/1", False),
        ("**/api/**", "http://a/api/user/1", True),
        ("**/api", "http://a/api?x=1", False),
        ("**/api?x=1", "http://a/api?x=1", True),
        ("**/*.{png,jpg}", "http://a/b/c.jpg", True),
        ("**/*.{png,jpg}", "http://a/b/cxjpg", False),
        ("http://a/**/z", "http://a/z", True),
        ("http://a/**/z", "http://a/bz", False),
        ("http://a", "http://a/", True),
    ],
)
def test_glob_syntax(glob, url, matches):
    assert compile_glob(glob)(url) == matches


@settings(max_examples=150)
@given(st.text(min_size=1, max_size=30))
def test_an_escaped_glob_matches_only_itself(path):
    matches = compile_glob("http://a/" + re.sub(r"([\\*{}])", r"\\\1", path))
    assert matches(f"http://a/{path}")
    assert not matches(f"http://a/{path}x")
