"""A script: steps that can be run again, and the context options that they need."""

from dataclasses import dataclass, field

from ..actions.action import Category
from ..actions.assertions import Assertion
from ..actions.fields import FieldKind, collect_values
from ..actions.navigate import Navigate
from ..actions.outcome import Step
from ..locators.model import UNLOCATED
from ..page.emulation import Emulation
from ..utils.text import to_single_line
from .redaction import get_secret_names


@dataclass(frozen=True, kw_only=True)
class Setup:
    base_url: str = ""
    """The prefix of each URL that starts with `/`."""
    emulation: Emulation = field(default_factory=Emulation)
    test_id_attribute: str = "data-testid"
    permissions: tuple[str, ...] = ()
    ignore_https_errors: bool = False
    block_service_workers: bool = False
    storage_state: str | None = None
    """The path of a storage state file to start from."""


@dataclass(frozen=True)
class Script:
    """It holds no secret. Its paths are relative to the directory in which it was recorded, and is to be run."""

    name: str
    setup: Setup
    steps: list[Step]
    left_out: tuple[str, ...] = ()
    """The settings and tools that affected the session and have no step."""

    @property
    def caveat(self) -> str:
        """To be shown wherever the script is written out or run. Empty if it leaves nothing out."""
        names = to_single_line(", ".join(self.left_out))
        return f"It leaves out what was done with {names}, so it may not behave as the session did." if names else ""

    @property
    def secret_names(self) -> list[str]:
        """The environment variables that running it needs, in order of first use."""
        return get_secret_names(self.steps)

    @property
    def starts_with_navigation(self) -> bool:
        actions = (
            step.action for step in self.steps if step.action.category not in (Category.EMULATION, Category.NETWORK)
        )
        return isinstance(next(actions, None), Navigate)

    @property
    def check_count(self) -> int:
        return sum(isinstance(step.action, Assertion) for step in self.steps)

    @property
    def has_unlocated_target(self) -> bool:
        """Whether a step acts on an element that no locator reaches."""
        return any(UNLOCATED in collect_values(step.action, FieldKind.TEXT) for step in self.steps)
