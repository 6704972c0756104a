"""A trace: what each step did and how the page then looked, as one HTML file that loads nothing and runs nothing."""

import base64
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from weakref import WeakKeyDictionary

lazy import jinja2

from ..actions.outcome import Outcome
from ..browser.tab import Tab
from ..errors import EngineError
from ..network.request_log import Request
from ..page.console import ConsoleMessage
from ..page.page import Page
from ..utils.text import truncate

_MAX_ENTRY_COUNT = 500
_MAX_SCREENSHOT_BYTES = 30_000_000
_MAX_LOG_LINE_COUNT = 50
_MAX_TEXT_LENGTH = 20_000


@dataclass(kw_only=True)
class TraceEntry:
    """The caller has redacted what it gives. `Trace.add` fills in the rest."""

    title: str
    call: str = ""
    """The arguments, or the code."""
    seconds: float = 0
    error: str = ""
    changes: str = ""
    outcomes: Sequence[Outcome] = ()
    number: int = 0
    location: str = ""
    screenshot: bytes = b""
    screenshot_error: str = ""
    notes: list[str] = field(default_factory=list)
    waited: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    console: list[tuple[str, bool]] = field(default_factory=list)
    """Each line, and whether it reports a failure."""
    network: list[tuple[str, bool]] = field(default_factory=list)


class Trace:
    """It keeps its newest entries, and the newest screenshots."""

    def __init__(self, title: str, tabs: Sequence[Tab] = ()) -> None:
        """What the open `tabs` have logged so far is left out."""
        self.title = title
        self.count = 0
        self._entries: deque[TraceEntry] = deque(maxlen=_MAX_ENTRY_COUNT)
        self._log_cursors: WeakKeyDictionary[Page, tuple[int, int]] = WeakKeyDictionary()
        for tab in tabs:
            self._advance_log_cursors(tab.page)

    async def add(self, entry: TraceEntry, tab: Tab | None) -> None:
        self.count += 1
        entry.number = self.count
        entry.call, entry.error, entry.changes = (
            truncate(text, _MAX_TEXT_LENGTH) for text in (entry.call, entry.error, entry.changes)
        )
        for outcome in entry.outcomes:
            entry.notes += outcome.notes
            entry.waited += outcome.waited
            entry.pending += outcome.pending
        entry.outcomes = ()  # A script's result may be large.
        self._entries.append(entry)
        if tab:
            entry.location = f"{tab.id} {truncate(tab.page.redact(tab.url), 300)}"
            await self._capture_screenshot(entry, tab)
            self._copy_logs(entry, tab.page)

    def html(self) -> str:
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
        template = environment.from_string(files(__package__).joinpath("trace.html").read_text(encoding="utf-8"))
        return template.render(title=self.title, entries=self._entries, dropped=self.count - len(self._entries))

    async def _capture_screenshot(self, entry: TraceEntry, tab: Tab) -> None:
        try:
            root = await tab.page.refresh_tree()
            text = "\n".join(f"{line.name}\n{line.text}" for line in root.walk())
            if tab.page.redact(text) != text:
                entry.screenshot_error = "The page shows a secret."
                return
            entry.screenshot = (await tab.screenshot(image_type="jpeg")).preview
        except EngineError as error:
            entry.screenshot_error = str(error)
        remaining_bytes = _MAX_SCREENSHOT_BYTES
        for kept_entry in reversed(self._entries):
            remaining_bytes -= len(kept_entry.screenshot)
            if remaining_bytes < 0 and kept_entry.screenshot:
                kept_entry.screenshot, kept_entry.screenshot_error = b"", "It was dropped to make room for later ones."

    def _copy_logs(self, entry: TraceEntry, page: Page) -> None:
        messages, requests = self._advance_log_cursors(page)
        for lines, new, count in (
            (entry.console, page.console.log.get_after(messages), page.console.log.count - messages),
            (entry.network, page.network.log.get_after(requests), page.network.log.count - requests),
        ):
            lines += [(f"… {count - _MAX_LOG_LINE_COUNT} earlier entries", False)] * (count > _MAX_LOG_LINE_COUNT)
            lines += [_format_log_line(item, page) for item in new[-_MAX_LOG_LINE_COUNT:]]

    def _advance_log_cursors(self, page: Page) -> tuple[int, int]:
        before = self._log_cursors.get(page, (0, 0))
        self._log_cursors[page] = page.console.log.count, page.network.log.count
        return before


def _format_log_line(item: ConsoleMessage | Request, page: Page) -> tuple[str, bool]:
    text = truncate(item.describe(page.redact), 500)
    return text, item.has_failed if isinstance(item, Request) else item.level == "error"
