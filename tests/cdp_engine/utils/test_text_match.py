import pytest

from cdp_engine import InvalidInput
from cdp_engine.utils import text_match
from cdp_engine.utils.text_match import (
    Pattern,
    build_loose_pattern,
    build_visible_text_pattern,
    compile_name_predicate,
    compile_phrase_pattern,
    compile_regex_matcher,
    compile_text_matcher,
    normalize_text,
)


def test_normalize_text_collapses_whitespace_and_removes_invisible_characters():
    assert normalize_text(" \ue001 Sign\n\u200b o\u00adut ") == "Sign out"


@pytest.mark.parametrize(("text", "expected"), [("SIGN", 0), ("Out", 5), ("s.gn", None)])
def test_text_matcher_returns_the_index_of_a_substring(text, expected):
    assert compile_text_matcher(text)("Sign out") == expected


@pytest.mark.parametrize(("pattern", "expected"), [("S.gn", 0), ("OUT", None), ("/OUT/gi", 5), ("/out/", 5)])
def test_regex_matcher_returns_the_index_of_a_match(pattern, expected):
    assert compile_regex_matcher(pattern)("Sign out") == expected


def test_invalid_regex_raises_invalid_input():
    with pytest.raises(InvalidInput, match="not valid"):
        compile_regex_matcher("(")


def test_regex_timeout_raises_invalid_input(monkeypatch):
    monkeypatch.setattr(text_match, "_REGEX_TIMEOUT", 0.01)
    with pytest.raises(InvalidInput, match="takes too long"):
        compile_regex_matcher("^(a|aa)+$")("a" * 100 + "b")


@pytest.mark.parametrize(
    ("name", "exact", "expected"),
    [
        (None, True, True),
        ("", True, False),
        ("SIGN", False, True),
        ("Sign", True, False),
        ("sign out", True, False),
        (" Sign\nout", True, True),
        (Pattern("^sign", "i"), True, True),
        (Pattern("^sign"), False, False),
    ],
)
def test_name_predicate(name, exact, expected):
    assert compile_name_predicate(name, exact=exact)("Sign out") is expected


@pytest.mark.parametrize(
    ("text", "candidate", "expected"),
    [
        ("0 results", "Found 0\nResults", True),
        ("0 results", "50 results", False),
        ("Total 5", "Total 5.50", False),
        ("Total 5", "Total 5.", True),
        ("paid", "Unpaid", False),
        ("caf", "café", False),
        ("出発", "本日出発予定", True),
        ("a.b", "axb", False),
    ],
)
def test_visible_text_pattern_respects_word_and_number_boundaries(text, candidate, expected):
    assert bool(compile_phrase_pattern(build_visible_text_pattern(text)).search(candidate)) is expected


def test_loose_pattern_ignores_boundaries_and_missing_whitespace():
    assert compile_phrase_pattern(build_loose_pattern("0 results")).search("50Results")
