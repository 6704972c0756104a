"""The result of an action."""

from dataclasses import dataclass, field
from typing import Any

from ..page.dialogs import Dialog
from ..page.downloads import Download
from .action import ReplayableAction


@dataclass(frozen=True)
class Step:
    """A completed action and its effects, with locators instead of refs.

    A secret that was entered whole is held by name. One inside a URL, a script or another text is still there until
    the step is exported, shown as code or saved.
    """

    action: ReplayableAction
    tab: str
    opens: tuple[str, ...] = ()
    """The ids of the tabs that it opened."""
    downloads: int = 0
    """How many downloads it started."""
    loads: bool = False
    """Whether it loaded a new document into the tab."""


@dataclass(kw_only=True)
class Outcome:
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the caller should know that the page does not show. Escaped and redacted."""
    waited: list[str] = field(default_factory=list)
    """What settling waited for."""
    pending: list[str] = field(default_factory=list)
    """The work that the action caused and that was unfinished when settling ended."""
    opened: list[str] = field(default_factory=list)
    """The ids of the tabs that it opened."""
    downloads: list[Download] = field(default_factory=list)
    dialog: Dialog | None = None
    value: Any = None
    """A script's result."""
