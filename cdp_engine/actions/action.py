"""The base classes of actions, and the context that one runs in."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar

from ..errors import ActionError
from ..input.dispatcher import InputDispatcher
from ..locators.model import UNLOCATED, Locator
from ..page.accessibility.document import RefreshMode
from ..page.elements.resolver import Element, Target, parse_ref, to_locator
from ..page.elements.selector_generator import generate_locator, has_conditions
from ..page.page import Page
from ..page.settle import SettleResult
from ..snapshot.diff import diff_trees, update_fingerprints
from ..snapshot.snapshot_node import SnapshotNode
from ..utils.retry import retry
from .code_writer import CodeWriter

type AsyncCallback = Callable[[], Awaitable[None]]


class Category(Enum):
    INPUT = auto()
    NAVIGATION = auto()
    DIALOG = auto()
    EMULATION = auto()
    ASSERTION = auto()
    """A wait or a check."""
    STORAGE = auto()
    NETWORK = auto()
    """It applies to the whole context of its tab."""
    TAB = auto()


@dataclass(frozen=True, kw_only=True)
class Action(ABC):
    category: ClassVar[Category] = Category.INPUT

    @property
    def cancels_file_chooser(self) -> bool:
        return self.category in (Category.INPUT, Category.NAVIGATION)

    @property
    def affects_content(self) -> bool:
        """Whether the page is settled and read afterwards."""
        return self.category not in (Category.STORAGE, Category.NETWORK, Category.TAB)

    async def prepare(self, context: ActionContext) -> None:
        if self.category in (Category.INPUT, Category.ASSERTION):
            await context.refresh_tree(RefreshMode.BEFORE_ACTION)

    @abstractmethod
    async def run(self, context: ActionContext) -> None:
        """Perform the action, and give `context.record` the steps that would repeat it."""


ACTION_TYPES: dict[str, type[ReplayableAction]] = {}
"""By the value of `action` in a session file."""


@dataclass(frozen=True, kw_only=True)
class ReplayableAction(Action):
    """An action that can be a step. Its fields and docstring define that step in the session format."""

    action_name: ClassVar[str]

    def __init_subclass__(cls, action_name: str = "") -> None:
        if action_name:
            cls.action_name, ACTION_TYPES[action_name] = action_name, cls

    @property
    def can_open_popup(self) -> bool:
        """Whether a popup or a file chooser that comes later could be its effect."""
        return self.category not in (Category.ASSERTION, Category.STORAGE, Category.NETWORK, Category.TAB)

    @abstractmethod
    def to_playwright(self, writer: CodeWriter) -> None: ...

    async def wait_until_replayable(self, page: Page) -> None:
        """Wait for what the earlier steps should have caused, if this one needs it."""


async def wait_as_recorded(page: Page, condition: Callable[[], object], failure: str) -> None:
    """In a replay, wait for an effect that the recording had. `failure` says that it did not happen."""
    if not await page.condition.wait_for(condition, page.timeouts.action):
        raise ActionError(f"{failure} in {page.timeouts.action:g} s, unlike when the step was recorded.")


class ActionContext:
    """The state of one run of an action, shared with any actions that it is composed of."""

    def __init__(self, dispatcher: InputDispatcher) -> None:
        self.input = dispatcher
        self.page = dispatcher.page
        self.recorded_actions: list[ReplayableAction] = []
        self.completed_count = 0
        """How many of `recorded_actions` stand even if a later part fails."""
        self.notes: list[str] = []
        self.value: Any = None
        self.settle_result = SettleResult()
        self.read_backs: list[AsyncCallback] = []
        """Run after settling that waited for something, which may have undone the action."""
        self.final_checks: list[AsyncCallback] = []
        """Run after the last settling, whether or not it waited."""
        self.cleanups: list[Callable[[], None]] = []
        self._last_root: SnapshotNode | None = None

    @property
    def records_locators(self) -> bool:
        return self.page.context_state.options.generate_locators

    def record(self, action: ReplayableAction) -> None:
        self.recorded_actions.append(action)

    def mark_steps_completed(self) -> None:
        self.completed_count = len(self.recorded_actions)

    def add_note(self, text: str) -> None:
        """`text` must be escaped and redacted."""
        if text not in self.notes:
            self.notes.append(text)

    async def get_locator(self, element: Element, target: Target, *, for_pointer: bool = False) -> Locator:
        """The locator to record for input: `target` if it states a condition, and otherwise a generated one."""
        if not self.records_locators:
            return UNLOCATED
        given = None if parse_ref(target) else to_locator(target)
        preferred = given if given and has_conditions(given) else None
        return await generate_locator(element, for_pointer=for_pointer, preferred=preferred)

    async def get_assertion_locator(self, element: Element | None, target: Target) -> Locator:
        """The locator to record for a wait or a check, all of whose `target` is a condition."""
        if not parse_ref(target):
            return to_locator(target)
        return await self.get_locator(element, target) if element else UNLOCATED

    async def refresh_tree(self, mode: RefreshMode = RefreshMode.COMPLETE) -> None:
        """A ref does not become stale through a change that this action made."""
        previous, self._last_root = self._last_root, await self.page.refresh_tree(mode)
        root = self._last_root
        if self.input.has_affected_page and previous and previous is not root and previous.key == root.key:
            update_fingerprints(diff_trees(previous, root), self.page.refs)

    def resume_after_dialog(self) -> None:
        self._last_root = self.page.tree.root
        self.input.resume_after_dialog()

    async def retry[Result](
        self,
        attempt: Callable[[], Awaitable[Result]],
        retry_on: type[Exception] | tuple[type[Exception], ...],
        timeout: float | None = None,
    ) -> Result:
        """Repeat `attempt` on a refreshed tree, until `timeout` or else the action timeout."""

        async def sleep_and_refresh(delay: float) -> None:
            await self.page.sleep(delay)
            await self.refresh_tree()

        timeout = self.page.timeouts.action if timeout is None else timeout
        return await retry(attempt, timeout=timeout, retry_on=retry_on, sleep=sleep_and_refresh)

    async def settle(self) -> None:
        """Wait for what the input so far has caused."""
        if not self.input.settle_watcher:
            return
        self.settle_result = await self.input.settle_watcher.wait()
        for note in self.settle_result.notes:
            self.add_note(note)
        read_backs, self.read_backs = self.read_backs, []
        for read_back in read_backs if self.settle_result.waited else ():
            await read_back()
