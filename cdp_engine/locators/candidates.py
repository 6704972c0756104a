"""Candidate locator parts for a text or a role, from the strictest to the loosest."""

from ..utils.text_match import build_loose_pattern, build_phrase_pattern
from .model import LocatorPart


def get_text_candidates(text: str) -> list[LocatorPart]:
    """Locator parts for `text`, strictest first. The DOM may break lines between words, or join a word to the next."""
    return [
        LocatorPart("text", text, exact=True),
        LocatorPart("text", build_phrase_pattern(text)),
        LocatorPart("text", build_phrase_pattern(text, gap=r"\s*")),
        LocatorPart("text", build_phrase_pattern(text, gap=r"\s*", whole_words=False)),
        LocatorPart("text", build_loose_pattern(text)),
    ]


def get_role_candidates(role: str, name: str) -> list[LocatorPart]:
    """Locator parts for a role whose name is `name`, or else contains it as whole words."""
    return (
        [LocatorPart("role", role, True, name), LocatorPart("role", role, name=build_phrase_pattern(name))]
        if name
        else [LocatorPart("role", role)]
    )
