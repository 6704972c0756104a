"""Measures whether refs survive a mutation of their elements."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ..page.evaluation import evaluate
from ..page.page import Page
from ..snapshot.snapshot_node import NodeKey
from .differences import match_nodes
from .parsed_snapshot import ParsedSnapshot

_MAX_SAMPLE_SIZE = 20
_MUTATION_FUNCTIONS = {
    "restyle": "element => { element.classList.add('restyled'); element.style.outline = '2px solid' }",
    "move": "element => { element.parentNode.append(element) }",
    "relabel": "element => { element.removeAttribute('aria-labelledby'); element.ariaLabel = 'A new label' }",
}

type SnapshotPair = tuple[ParsedSnapshot, ParsedSnapshot]
"""The engine's and Playwright's."""


@dataclass(frozen=True)
class RefSurvival:
    """Of `tried` elements, how many kept their ref on each side."""

    change: str
    tried: int
    ours: int
    theirs: int


async def measure_ref_survival(
    page: Page, before: SnapshotPair, capture: Callable[[], Awaitable[SnapshotPair]]
) -> list[RefSurvival]:
    """Apply each mutation in turn to an evenly spaced sample of operable elements. The page is left mutated."""
    trials = []
    for change, source in _MUTATION_FUNCTIONS.items():
        shared = [pair.key for pair in match_nodes(*before) if pair.ours and pair.theirs and pair.operable]
        keys = shared[:: max(len(shared) // _MAX_SAMPLE_SIZE, 1)][:_MAX_SAMPLE_SIZE]
        for serial, node_id in keys:
            if document := page.tree.get_document(serial):
                await evaluate(page, source, (document, node_id))
        after = await capture()
        trials.append(
            RefSurvival(change, len(keys), *(_count_kept_refs(keys, *side) for side in zip(before, after, strict=True)))
        )
        before = after
    return trials


def _count_kept_refs(keys: list[NodeKey], before: ParsedSnapshot, after: ParsedSnapshot) -> int:
    return sum(key in after.entries and after.entries[key].ref == before.entries[key].ref for key in keys)
