"""Collecting the steps of a session into a script."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..actions.action import ReplayableAction
from ..actions.fields import FieldKind, map_values
from ..actions.navigate import Navigate
from ..actions.network import AddRoute, GoOffline, GoOnline, RemoveRoute
from ..actions.outcome import Step
from ..actions.tabs import CloseTab, NewTab, WaitForClose
from ..browser.tab import Tab, TabOwner
from ..errors import InvalidInput
from ..injected.scripts import BLOCK_SERVICE_WORKERS_SCRIPT
from ..network.network_manager import NetworkManager
from ..network.routes import Route
from ..utils.origins import get_origin_prefix
from ..utils.redaction import Redactor
from .redaction import conceal_action
from .script import Script, Setup

_MAX_TOTAL_LENGTH = 10_000_000


@dataclass
class _RecordedContext:
    """A context as the steps so far would leave it."""

    context: TabOwner
    routes: list[Route] = field(default_factory=list)
    is_offline: bool = False


class Recording:
    """Give it each action's steps with `add`, or subscribe it: `with tab.listen_for_steps(recording.add)`.

    Routes, offline mode and the set of tabs also change while no action runs, or before the recording starts. The steps
    that reproduce their state are inserted ahead of the next action.
    """

    MAX_STEP_COUNT = 5000

    def __init__(self, directory: Path | None = None, storage_state: Path | None = None) -> None:
        """Paths are recorded relative to `directory`, which defaults to the working directory."""
        self.is_full: bool = False
        """Whether later steps were dropped, at `MAX_STEP_COUNT` steps or 10 MB."""
        self.left_out: set[str] = set()
        """The settings and tools that affected the session and have no step. Add to it."""
        self._steps: list[Step] = []
        self._directory = directory or Path.cwd()
        self._setup = Setup(storage_state=self._to_relative(storage_state) if storage_state else None)
        self._redactor = Redactor()
        self._total_length = 0
        self._open_tabs: dict[str, Tab] = {}
        self._contexts: list[_RecordedContext] = []

    @property
    def steps(self) -> list[Step]:
        self._record_closed_tabs()
        self._record_network_changes()
        return self._steps

    def add(self, tab: Tab, steps: Sequence[Step]) -> None:
        if not steps or self.is_full:
            return
        self._record_closed_tabs(except_tab=tab)
        if isinstance(steps[-1].action, CloseTab):
            self._append(steps if self._open_tabs.pop(tab.id, None) else ())
            return
        if tab.id not in self._open_tabs:
            self._record_new_tab(tab)
        self._record_network_changes()
        self._append(steps)
        opened_ids = {tab_id for step in steps for tab_id in step.opens}
        self._open_tabs |= {popup.id: popup for popup in tab.context.tabs if popup.id in opened_ids}

    def script(self, name: str) -> Script:
        """The steps so far without secrets, and with relative URLs and paths."""
        steps = _remove_transient_tabs(self.steps)
        while steps and isinstance(steps[-1].action, CloseTab):
            steps.pop()
        if not steps:
            raise InvalidInput("No steps have been recorded. Open a page and act on it first.")
        origins = (get_origin_prefix(step.action.url) for step in steps if isinstance(step.action, Navigate))
        base_url = next(
            (origin for origin in origins if origin and "@" not in origin and self._redactor(origin) == origin), ""
        )
        steps = [replace(step, action=self._to_portable(step.action, base_url)) for step in steps]
        return Script(
            self._redactor(name), replace(self._setup, base_url=base_url), steps, tuple(sorted(self.left_out))
        )

    def _append(self, steps: Sequence[Step]) -> None:
        self._total_length += sum(len(repr(step.action)) for step in steps)
        self.is_full |= len(self._steps) + len(steps) > self.MAX_STEP_COUNT or self._total_length > _MAX_TOTAL_LENGTH
        if not self.is_full:
            self._steps += steps

    def _record_closed_tabs(self, except_tab: Tab | None = None) -> None:
        for tab in [tab for tab in self._open_tabs.values() if tab.is_closed and tab is not except_tab]:
            del self._open_tabs[tab.id]
            self._append([Step(WaitForClose() if tab.page.has_closed_itself else CloseTab(), tab.id)])

    def _record_network_changes(self) -> None:
        for tab in self._open_tabs.values():
            recorded, network = self._contexts[self._get_context_index(tab.context)], tab.page.context_state.network
            self.left_out.update(filter(None, map(_get_unrecordable_kind, network.routes)))
            self._append([Step(action, tab.id) for action in _synchronize_network(recorded, network)])

    def _record_new_tab(self, tab: Tab) -> None:
        options, opener = tab.page.context_state.options, tab.page.opener
        if not self._contexts:
            self._redactor = tab.page.redact
            self._setup = replace(
                self._setup,
                emulation=options.emulation,
                test_id_attribute=options.test_id_attribute,
                permissions=tuple(options.permissions),
                ignore_https_errors=options.ignore_https_errors,
                block_service_workers=options.block_service_workers,
            )
        self.left_out.update(_get_unrecorded_settings(tab))
        context_index, steps = self._get_context_index(tab.context), self._steps
        opener_indexes = [index for index, step in enumerate(steps) if opener and step.tab == opener.tab_id]
        if opener_indexes:  # It opened after its cause had settled.
            cause = ([index for index in opener_indexes if steps[index].action.can_open_popup] or opener_indexes)[-1]
            steps[cause] = replace(steps[cause], opens=(*steps[cause].opens, tab.id))
        elif steps:
            self._append([Step(NewTab(context=context_index), tab.id)])
        self._open_tabs[tab.id] = tab

    def _get_context_index(self, context: TabOwner) -> int:
        for index, recorded in enumerate(self._contexts):
            # A profile's own context is the same one after a restart.
            if recorded.context is context or (recorded.context.id is None and context.id is None):
                return index
        self._contexts.append(_RecordedContext(context))
        return len(self._contexts) - 1

    def _to_portable(self, action: ReplayableAction, base_url: str) -> ReplayableAction:
        def make_relative(kind: FieldKind, value: str | None) -> object:
            if value and kind is FieldKind.URL and base_url and get_origin_prefix(value) == base_url:
                return "/" + value.removeprefix(base_url).removeprefix("/")
            return self._to_relative(Path(value)) if value and kind is FieldKind.PATH else value

        return conceal_action(map_values(action, make_relative), self._redactor)

    def _to_relative(self, path: Path) -> str:
        return (path.relative_to(self._directory) if path.is_relative_to(self._directory) else path).as_posix()


def _synchronize_network(recorded: _RecordedContext, network: NetworkManager) -> list[ReplayableAction]:
    """Update `recorded` to match `network`, and return the actions that do the same in a replay."""
    routes = [route for route in network.routes if not _get_unrecordable_kind(route)]
    removed_patterns = dict.fromkeys(route.pattern for route in recorded.routes if route not in routes)
    actions: list[ReplayableAction] = [RemoveRoute(url=pattern) for pattern in removed_patterns]
    actions += [AddRoute.from_route(route) for route in routes if route not in recorded.routes]
    if network.offline != recorded.is_offline:
        actions.append(GoOffline() if network.offline else GoOnline())
    recorded.routes, recorded.is_offline = routes, network.offline
    return actions


def _get_unrecordable_kind(route: Route) -> str | None:
    if not (route.abort or route.is_mock):
        return "routes that reach a server"  # Their headers are often credentials, which a test must not hold.
    return "routes with a binary body" if isinstance(route.body, bytes) else None


def _get_unrecorded_settings(tab: Tab) -> list[str]:
    """These tend to hold credentials or machine-specific values, which a test must not."""
    state = tab.page.context_state
    settings = {
        "init scripts": [script for script in state.options.init_scripts if script != BLOCK_SERVICE_WORKERS_SCRIPT],
        "extra HTTP headers": state.options.extra_http_headers,
        "HTTP credentials": state.options.http_credentials,
        "origin rules": state.options.allowed_origins or state.options.blocked_origins,
        "a proxy": state.uses_proxy,
        "a persistent profile": tab.context.id is None,
    }
    return [name for name, value in settings.items() if value]


def _remove_transient_tabs(steps: list[Step]) -> list[Step]:
    """A tab that only starts a download, or closes with nothing done in it, may be gone before a test sees it."""
    used = {step.tab for step in steps if not isinstance(step.action, CloseTab | WaitForClose)}
    transient = {step.tab for step in steps if isinstance(step.action, WaitForClose)}
    transient = transient.union(*(step.opens for step in steps if step.downloads)) - used
    kept = (step for step in steps if step.tab not in transient)
    return [replace(step, opens=tuple(tab for tab in step.opens if tab not in transient)) for step in kept]
