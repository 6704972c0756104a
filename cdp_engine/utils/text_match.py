"""Text matching: substrings, time-limited regular expressions, accessible names and whole-word phrases."""

import re
from collections.abc import Callable
from dataclasses import dataclass

lazy import regex  # Unlike `re`, it has a timeout for catastrophic backtracking.

from ..errors import InvalidInput

_REGEX_TIMEOUT = 1.0
# The private use area, which holds the glyphs of icon fonts; zero-width spaces; the soft hyphen.
INVISIBLE_CHARACTERS = re.compile("[\ue000-\uf8ff\u200b\ufeff\u00ad]")
# The letters of the Latin, Greek and Cyrillic scripts. Scripts without spaces have no word boundaries to respect.
_LETTERS = r"[a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f\u1e00-\u1fff]"

type TextMatcher = Callable[[str], int | None]
"""Returns the index of the first match in a text, or None."""


@dataclass(frozen=True)
class Pattern:
    """A JavaScript regular expression."""

    pattern: str
    flags: str = ""


def normalize_text(text: str) -> str:
    """Collapse whitespace and remove invisible characters."""
    return " ".join((text if text.isascii() else INVISIBLE_CHARACTERS.sub("", text)).split())


def compile_text_matcher(text: str) -> TextMatcher:
    """Match `text` as a case-insensitive substring."""
    substring = text.lower()
    return lambda candidate: None if (index := candidate.lower().find(substring)) < 0 else index


def compile_regex_matcher(pattern: str) -> TextMatcher:
    """Match `pattern`, a regular expression that is bare or written `/pattern/flags`.

    Raises InvalidInput if `pattern` is invalid. The matcher raises it if one search times out.
    """
    if literal := regex.fullmatch(r"/(.+)/([gimsu]*)", pattern, regex.DOTALL):
        flags = "".join(set(literal[2]) & set("ims"))
        pattern = f"(?{flags}){literal[1]}" if flags else literal[1]
    try:
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise InvalidInput(f"The regular expression is not valid: {error}.") from error

    def find_match(candidate: str) -> int | None:
        try:
            match = compiled.search(candidate, timeout=_REGEX_TIMEOUT)
        except TimeoutError:
            raise InvalidInput("The regular expression takes too long on this page. Use a simpler one.") from None
        return match.start() if match else None

    return find_match


def compile_name_predicate(name: str | Pattern | None, *, exact: bool) -> Callable[[str], bool]:
    """Test a normalized accessible name as the `name` and `exact` options of `getByRole` do. None accepts any."""
    if isinstance(name, Pattern):
        matcher = compile_regex_matcher(f"/{name.pattern}/{name.flags}")
    elif exact and name is not None:
        expected = normalize_text(name)
        return lambda candidate: candidate == expected
    else:
        matcher = compile_text_matcher(normalize_text(name or ""))
    return lambda candidate: matcher(candidate) is not None


def build_phrase_pattern(text: str, *, gap: str = " ", whole_words: bool = True, letters: str = "") -> Pattern:
    """Match `text` in any case, but not inside a longer number or word: "0 results" is not in "50 results".

    `gap` is the pattern between words, and `letters` the character class that continues a word. Without
    `whole_words`, only numbers have boundaries. The result means the same in JavaScript and in Python.
    """
    text = text.strip()
    letters = letters or ("[a-z]" if text.isascii() else _LETTERS)

    def get_boundary(character: str, for_digit: str, for_letter: str) -> str:
        is_letter = whole_words and re.fullmatch(letters, character, re.IGNORECASE)
        return for_digit if re.fullmatch("[0-9]", character) else for_letter if is_letter else ""

    start = get_boundary(text[:1], r"(?<![\d.,])", f"(?<!{letters})")
    end = get_boundary(text[-1:], r"(?![.,]?\d)", f"(?!{letters})")
    return Pattern(start + _join_escaped_words(text, gap) + end, "i")


def build_visible_text_pattern(text: str) -> Pattern:
    """Match `text` in rendered text: whole words, with any whitespace between them."""
    return build_phrase_pattern(text, gap=r"\s+", letters=_LETTERS)


def build_loose_pattern(text: str) -> Pattern:
    """Match the words of `text` in any case, with no boundaries and optional whitespace between them."""
    return Pattern(_join_escaped_words(text, r"\s*"), "i")


def compile_phrase_pattern(pattern: Pattern) -> re.Pattern[str]:
    """Compile the result of a `build_*_pattern` function. It has no timeout, so it is not for a user's pattern."""
    return re.compile(pattern.pattern, re.IGNORECASE)


def _join_escaped_words(text: str, gap: str) -> str:
    return gap.join(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", word) for word in text.split())
