"""The result of one call, as data. Whoever adds a page's text has escaped and redacted it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Literal, NamedTuple, Self

from cdp_engine import ACTION_BUDGET, REPLY_BUDGET, Outcome
from cdp_engine.utils.text import get_byte_size

from ..config import Settings
from .truncation import truncate_with_notice

_OTHER_SECTIONS_RESERVE = 1000


class SavedFile(NamedTuple):
    kind: str
    """Such as "screenshot" or "storage-state"."""
    path: Path
    display_path: str

    def __str__(self) -> str:
        return f"- [{self.kind.replace('-', ' ').capitalize()}]({self.display_path})"


class Image(NamedTuple):
    data: bytes
    mime_type: str


class TabInfo(NamedTuple):
    id: str
    title: str
    url: str
    is_current: bool = False
    has_dialog: bool = False


class PageInfo(NamedTuple):
    url: str
    title: str = ""
    http_status: str = ""
    """Empty unless it is an error."""
    tab_id: str = ""
    """Empty if only one tab is open."""


class ModalState(NamedTuple):
    description: str
    tool_name: str
    """The tool that clears it."""

    def __str__(self) -> str:
        return f"[{self.description}]: can be handled by {self.tool_name}"


class _ChangesMode(Enum):
    OMIT = auto()
    AFTER_REFRESH = auto()
    FROM_CURRENT_TREE = auto()
    """An action has just read the tree, so reading it again would only cost time."""


@dataclass(kw_only=True, eq=False)
class Response:
    """Handlers use its methods. The dispatcher then fills `tabs`, `page`, `modal_states` and `changes`."""

    budget: int = REPLY_BUDGET
    """The maximum size of the rendered text. Like every budget, it is in UTF-8 bytes."""
    action_budget: int = ACTION_BUDGET
    is_action_budget_explicit: bool = False
    code_language: Literal["typescript", "python"] | None = None
    """With None, `code` is not rendered."""

    error: str | None = None
    results: list[str | SavedFile] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    tabs: list[TabInfo] | None = None
    page: PageInfo | None = None
    modal_states: list[ModalState] = field(default_factory=list)
    snapshot: str | None = None
    changes: str | None = None
    """Empty if the page was compared and has not changed."""
    events: list[str] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    """Of the actions and assertions that succeeded."""

    _changes_mode: _ChangesMode = field(default=_ChangesMode.OMIT, init=False)
    _includes_tabs: bool = field(default=False, init=False)

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls(
            budget=settings.reply_budget,
            action_budget=settings.action_budget,
            is_action_budget_explicit="action_budget" in settings.model_fields_set,
            code_language=None if settings.codegen == "none" else settings.codegen,
        )

    @property
    def includes_changes(self) -> bool:
        return self._changes_mode is not _ChangesMode.OMIT

    @property
    def needs_tree_refresh(self) -> bool:
        """Whether the page's tree must be read before its changes are computed."""
        return self._changes_mode is not _ChangesMode.FROM_CURRENT_TREE or self.error is not None

    @property
    def includes_tabs(self) -> bool:
        return self._includes_tabs

    @property
    def result_budget(self) -> int:
        """The maximum size of one result or snapshot."""
        reserve = _OTHER_SECTIONS_RESERVE + (self.action_budget if self.includes_changes else 0)
        return max(self.budget - reserve, self.budget // 2)

    def allocate_changes_budget(self) -> int:
        """What the results leave for the page's changes. A larger, explicit `action_budget` raises `budget`."""
        if self.is_action_budget_explicit:
            self.budget = max(self.budget, self.action_budget + _OTHER_SECTIONS_RESERVE)
        used_size = sum(get_byte_size(str(item)) + 1 for item in (*self.results, self.snapshot or ""))
        return min(self.action_budget, self.budget - _OTHER_SECTIONS_RESERVE - used_size)

    def include_changes(self) -> None:
        """Report what has changed on the call's tab since it was last shown."""
        self._changes_mode = _ChangesMode.AFTER_REFRESH

    def include_tabs(self) -> None:
        """List the open tabs, even if they have not changed."""
        self._includes_tabs = True

    def add_result(self, text: str) -> None:
        self.results.append(text)

    def add_truncated_result(self, text: str, advice: str = "Pass filename to get all of it.") -> None:
        """Add as much of `text` as fits `result_budget`. `advice` says how to get the rest."""
        self.add_result(truncate_with_notice(text, self.result_budget, advice))

    def add_file(self, file: SavedFile) -> None:
        self.results.append(file)

    def add_image(self, data: bytes, mime_type: str) -> None:
        self.images.append(Image(data, mime_type))

    def add_event(self, text: str) -> None:
        self.events.append(text)

    def add_action_outcome(self, outcome: Outcome) -> None:
        """For an action on the call's tab. The response will include the page's changes."""
        self.add_assertion_outcome(outcome)
        self._changes_mode = _ChangesMode.FROM_CURRENT_TREE
        if outcome.pending:
            self.add_event(f"Still going on: {'; '.join(outcome.pending)}")

    def add_assertion_outcome(self, outcome: Outcome) -> None:
        """An assertion changes nothing, so it does not make the response include the page's changes."""
        self.outcomes.append(outcome)
        self.results += outcome.notes

    def set_snapshot(self, snapshot: str) -> None:
        """In a batch, an earlier snapshot moves to the results."""
        if self.snapshot is not None:
            self.add_result(self.snapshot)
        self.snapshot = snapshot or "# The page shows nothing."
