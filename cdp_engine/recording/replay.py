"""Running a script once, in contexts of its own."""

import os
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ..actions.action import wait_as_recorded
from ..actions.fields import ConcealedText, FieldKind, collect_values, map_values
from ..actions.outcome import Outcome, Step
from ..actions.tabs import NewTab
from ..browser.browser import Browser
from ..browser.context import Context
from ..browser.storage.state_file import read_storage_state
from ..browser.tab import Tab
from ..errors import EngineError, InvalidInput
from ..page.context_options import ContextOptions, Timeouts
from ..page.context_state import Ledger
from ..protocol import Json
from ..utils.condition import get_loop_time
from .html_trace import Trace, TraceEntry
from .redaction import create_replay_redactor, reveal_action
from .script import Script
from .session_file import describe_step


@dataclass(frozen=True)
class ReplayResult:
    seconds: float
    failure: str = ""
    """The step that failed and why. Empty if none did."""
    trace: Trace | None = None
    """Only of a run that failed."""


@dataclass(frozen=True)
class Replay:
    """Creating one raises InvalidInput if a secret, a file or the base URL that the script needs is missing."""

    script: Script
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    base_url: str = ""
    """Overrides the recorded one."""
    timeouts: Timeouts = field(default_factory=Timeouts)
    traces: bool = True

    def __post_init__(self) -> None:
        script = self.script
        if missing_names := [name for name in script.secret_names if not self.secrets.get(name)]:
            raise InvalidInput(f"{script.name} needs {', '.join(missing_names)}, in the environment or a secrets file.")
        if self.base_url and not self.base_url.startswith(("http://", "https://")):
            raise InvalidInput("The base URL must start with http:// or https://.")
        has_relative_url = any(url.startswith("/") for url in self._collect_values(FieldKind.URL))
        if self.base_url and not has_relative_url:
            raise InvalidInput(f"No URL in {script.name} starts with /, so a base URL would change nothing.")
        if has_relative_url and not (self.base_url or script.setup.base_url):
            raise InvalidInput(f"{script.name} has URLs that start with /, so it needs a base URL.")
        for path in self._collect_values(FieldKind.PATH):
            if not isinstance(path, ConcealedText) and not os.access(path, os.R_OK):
                raise InvalidInput(f"{script.name} needs the file {path}. Paths start from the working directory.")
        self._read_storage_state()

    async def run(self, browser: Browser, on_step: Callable[[], object] = lambda: None) -> ReplayResult:
        """`on_step` is called after each step that passes."""
        script, setup, start = self.script, self.script.setup, get_loop_time()
        secrets = {name: self.secrets[name] for name in script.secret_names}
        ledger, trace = Ledger(create_replay_redactor(secrets)), Trace(script.name) if self.traces else None
        with TemporaryDirectory(prefix="cdp-engine-replay-") as downloads_directory:
            options = ContextOptions(
                emulation=setup.emulation,
                timeouts=self.timeouts,
                test_id_attribute=setup.test_id_attribute,
                permissions=setup.permissions,
                ignore_https_errors=setup.ignore_https_errors,
                block_service_workers=setup.block_service_workers,
                downloads_dir=Path(downloads_directory),
                generate_locators=False,
            )

            async def open_context() -> Context:
                context = await browser.new_context(options, ledger)
                if state := self._read_storage_state():
                    await context.set_storage_state(state)
                return context

            player = _StepPlayer(open_context, self.base_url or setup.base_url, secrets)
            try:
                for number, step in enumerate(script.steps, 1):
                    if error := await player.play_and_trace(step, trace):
                        failure = f"Step {number}, {describe_step(step)}: {error}"
                        return ReplayResult(get_loop_time() - start, failure, trace)
                    on_step()
            finally:
                await player.close()
        return ReplayResult(get_loop_time() - start)

    def _collect_values(self, kind: FieldKind) -> list[str]:
        return [value for step in self.script.steps for value in collect_values(step.action, kind)]

    def _read_storage_state(self) -> Json | None:
        path = self.script.setup.storage_state
        return read_storage_state(Path(path)) if path else None


class _StepPlayer:
    """Maps the script's tab ids and context indexes to live ones."""

    def __init__(
        self, open_context: Callable[[], Awaitable[Context]], base_url: str, secrets: Mapping[str, str]
    ) -> None:
        self._open_context, self._base_url, self._secrets = open_context, base_url.rstrip("/"), secrets
        self._contexts: dict[int, Context] = {}
        self._tabs: dict[str, Tab] = {}

    async def play_and_trace(self, step: Step, trace: Trace | None) -> str:
        """Return the error, if there is one."""
        entry, start = TraceEntry(title=describe_step(step)), get_loop_time()
        try:
            entry.outcomes = [await self._play(step)]
        except EngineError as error:
            entry.error = str(error)
        entry.seconds = get_loop_time() - start
        if trace:
            tab = self._tabs.get(step.tab)
            tab = tab.opener if tab and tab.is_closed else tab
            entry.changes = await _describe_changes(tab) if tab else ""
            await trace.add(entry, tab)
        return entry.error

    async def close(self) -> None:
        for context in self._contexts.values():
            await context.close()

    async def _play(self, step: Step) -> Outcome:
        """Raise unless the step also opens the tabs and finishes the downloads that it did when it was recorded."""
        action = map_values(reveal_action(step.action, self._secrets), self._resolve_url)
        if isinstance(action, NewTab) or not self._tabs:
            await self._open_tab(step.tab, action.context if isinstance(action, NewTab) else 0)
        tab = self._tabs[step.tab]
        earlier_tabs, earlier_download_count = list(tab.context.tabs), tab.page.downloads.count

        def get_popups() -> list[Tab]:
            return [other for other in tab.context.tabs if other not in earlier_tabs]

        def count_finished_downloads() -> int:
            downloads = tab.page.downloads.get_after(earlier_download_count)
            return sum(download.state in ("saved", "elsewhere") for download in downloads)

        await action.wait_until_replayable(tab.page)
        outcome = await tab.perform(action)
        await wait_as_recorded(tab.page, lambda: len(get_popups()) >= len(step.opens), "No tab opened")
        self._tabs.update(zip(step.opens, get_popups(), strict=False))
        await wait_as_recorded(tab.page, lambda: count_finished_downloads() >= step.downloads, "No download finished")
        return outcome

    async def _open_tab(self, tab_id: str, context_index: int) -> None:
        if context_index not in self._contexts:
            self._contexts[context_index] = await self._open_context()
        self._tabs[tab_id] = await self._contexts[context_index].new_tab()

    def _resolve_url(self, kind: FieldKind, value: str) -> object:
        return self._base_url + value if kind is FieldKind.URL and value.startswith("/") else value


async def _describe_changes(tab: Tab) -> str:
    with suppress(EngineError):
        report = await tab.report()
        downloads = [f"Download of {tab.page.redact(item.suggested_name)}: {item.state}" for item in report.downloads]
        return "\n".join(filter(None, [report.text, str(report.dialog or ""), *report.events, *downloads]))
    return ""
