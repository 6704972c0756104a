"""The common form of the engine's and Playwright's snapshots."""

from dataclasses import dataclass

from ..snapshot.snapshot_node import NodeKey
from ..utils.text import quote_text, to_single_line

SHARED_STATES = ("checked", "disabled", "expanded", "invalid", "level", "pressed", "required", "selected")
"""The ARIA states that both snapshots can report."""


@dataclass(frozen=True, slots=True)
class RefEntry:
    """An element that has a ref."""

    ref: str
    role: str
    name: str
    states: tuple[str, ...]
    value: str
    operable: bool
    tag: str = ""

    def __str__(self) -> str:
        words = [self.role, *([quote_text(self.name)] if self.name else []), *(f"[{state}]" for state in self.states)]
        return " ".join([*words, f"[ref={self.ref}]"]) + (f": {to_single_line(self.value)}" if self.value else "")


@dataclass(frozen=True, slots=True)
class Passage:
    """A name or a run of text."""

    text: str
    is_name: bool = False
    aria_hidden: bool = False


@dataclass(frozen=True)
class ParsedSnapshot:
    snapshot: str
    seconds: float
    entries: dict[NodeKey, RefEntry]
    """By DOM node, in the snapshot's order."""
    passages: list[Passage]
