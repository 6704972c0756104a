"""The result of a comparison, and the metrics derived from it. Field names are the keys of the JSON output."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from statistics import geometric_mean

from ..protocol import Json
from .differences import ASPECTS, NodePair, find_missing_text, match_nodes
from .parsed_snapshot import ParsedSnapshot
from .ref_survival import RefSurvival
from .screenshots import AnnotatedScreenshot


@dataclass(frozen=True)
class Failure:
    page: str
    error: str


@dataclass
class Comparison:
    page: str
    ours: ParsedSnapshot
    theirs: ParsedSnapshot
    survival: list[RefSurvival] = field(default_factory=list)
    screenshots: list[AnnotatedScreenshot] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.pairs = match_nodes(self.ours, self.theirs)
        self.lost_text = find_missing_text(self.theirs, self.ours)

    @property
    def differing(self) -> list[NodePair]:
        """Operable elements first. Playwright gives every wrapper a ref, and those are only counted."""
        pairs = (pair for pair in self.pairs if pair.differences and (pair.operable or (pair.ours and pair.theirs)))
        return sorted(pairs, key=lambda pair: not pair.operable)


@dataclass(frozen=True)
class Metrics:
    """Totals over one or more pages."""

    operable: int
    """The operable elements that Playwright gives a ref. Every percentage is of these."""
    agreeing: dict[str, int]
    """By aspect, how many of them have a ref from the engine and agree in that aspect."""
    only_ours: int
    only_theirs: int
    """Both counts include elements that are not operable."""
    passages: int
    lost_passages: int
    lost_aria_hidden: int
    """Those of the lost passages that the page marks `aria-hidden`."""
    our_characters: int
    their_characters: int
    times_smaller: float
    """The geometric mean over pages."""
    our_seconds: float
    their_seconds: float
    survival: list[RefSurvival]

    @classmethod
    def from_comparisons(cls, pages: Sequence[Comparison]) -> Metrics:
        pairs = [pair for page in pages for pair in page.pairs]
        operable = [pair for pair in pairs if pair.theirs and pair.operable]
        shared = [set(pair.differences) for pair in operable if pair.ours]
        aspects = {"ref": (), "role_and_name": ("role", "name"), **{aspect: (aspect,) for aspect in ASPECTS}}
        ratios = [max(len(page.theirs.snapshot), 1) / max(len(page.ours.snapshot), 1) for page in pages]
        return cls(
            operable=len(operable),
            agreeing={
                label: sum(differences.isdisjoint(parts) for differences in shared) for label, parts in aspects.items()
            },
            only_ours=sum(not pair.theirs for pair in pairs),
            only_theirs=sum(not pair.ours for pair in pairs),
            passages=sum(len(page.theirs.passages) for page in pages),
            lost_passages=sum(len(page.lost_text) for page in pages),
            lost_aria_hidden=sum(passage.aria_hidden for page in pages for passage in page.lost_text),
            our_characters=sum(len(page.ours.snapshot) for page in pages),
            their_characters=sum(len(page.theirs.snapshot) for page in pages),
            times_smaller=geometric_mean(ratios) if ratios else 1,
            our_seconds=sum(page.ours.seconds for page in pages),
            their_seconds=sum(page.theirs.seconds for page in pages),
            survival=_sum_by_change([survival for page in pages for survival in page.survival]),
        )

    def get_percent(self, aspect: str) -> float:
        return 100 * self.agreeing[aspect] / self.operable if self.operable else 100


def to_json(pages: Sequence[Comparison], failures: Sequence[Failure]) -> Json:
    def serialize_pair(pair: NodePair) -> Json:
        sides = {"ours": pair.ours, "playwright": pair.theirs}
        entries = {side: entry and asdict(entry) for side, entry in sides.items()}
        return {"differs": pair.differences, "operable": pair.operable, **entries}

    return {
        "total": asdict(Metrics.from_comparisons(pages)),
        "pages": [
            {
                "page": page.page,
                **asdict(Metrics.from_comparisons([page])),
                "differences": [serialize_pair(pair) for pair in page.differing],
                "lost_text": [asdict(passage) for passage in page.lost_text],
            }
            for page in pages
        ],
        "failures": [asdict(failure) for failure in failures],
    }


def _sum_by_change(trials: list[RefSurvival]) -> list[RefSurvival]:
    sums: dict[str, Counter[str]] = {}
    for trial in trials:
        sums.setdefault(trial.change, Counter()).update(tried=trial.tried, ours=trial.ours, theirs=trial.theirs)
    return [RefSurvival(change, **counts) for change, counts in sums.items()]
