"""Differences between two parsed snapshots of one page. No I/O."""

import re
from collections import Counter
from dataclasses import dataclass

from ..snapshot.snapshot_node import NodeKey
from ..utils.text_match import normalize_text
from .parsed_snapshot import ParsedSnapshot, Passage, RefEntry

ASPECTS = ("role", "name", "states", "value")
ONLY_OURS, ONLY_THEIRS = "only ours", "only Playwright"


@dataclass(frozen=True, slots=True)
class NodePair:
    """One DOM node, as each side that gives it a ref describes it."""

    key: NodeKey
    ours: RefEntry | None
    theirs: RefEntry | None

    @property
    def operable(self) -> bool:
        """Playwright's value takes precedence, so that an element that the engine misses is still counted."""
        entry = self.theirs or self.ours
        return bool(entry and entry.operable)

    @property
    def differences(self) -> tuple[str, ...]:
        if not (self.ours and self.theirs):
            return (ONLY_OURS if self.ours else ONLY_THEIRS,)
        return tuple(aspect for aspect in ASPECTS if getattr(self.ours, aspect) != getattr(self.theirs, aspect))


def match_nodes(ours: ParsedSnapshot, theirs: ParsedSnapshot) -> list[NodePair]:
    return [NodePair(key, ours.entries.get(key), theirs.entries.get(key)) for key in theirs.entries | ours.entries]


def find_missing_text(theirs: ParsedSnapshot, ours: ParsedSnapshot) -> list[Passage]:
    """The passages of `theirs` that `ours` lacks. A text run must occur as often as in `theirs`, and a name once."""
    our_text = _normalize_for_search("".join(passage.text for passage in ours.passages))
    lost: list[Passage] = []
    remaining_counts: Counter[str] = Counter()
    for passage in theirs.passages:
        text = _normalize_for_search(passage.text)
        if passage.is_name or not text:
            is_present = text in our_text
        else:
            if text not in remaining_counts:
                remaining_counts[text] = our_text.count(text)
            remaining_counts[text] -= 1
            is_present = remaining_counts[text] >= 0
        if not is_present:
            lost.append(passage)
    return lost


def _normalize_for_search(text: str) -> str:
    """Without the spaces and bars by which the two sides join text, and the marks that CSS puts around a `<q>`."""
    return re.sub(r"[ |\\“”‘’]", "", normalize_text(text))
