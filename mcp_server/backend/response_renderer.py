"""Renders a `Response` as playwright-mcp's Markdown sections, within the response's budget."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cdp_engine.utils.text import get_byte_size

from .response import PageInfo, Response, TabInfo
from .truncation import NOTICE_RESERVE, format_truncation_notice, truncate_at_line, truncate_with_notice

_FENCE_LANGUAGES = {"typescript": "js", "python": "python"}
_SNAPSHOT_ADVICE = "Call browser_snapshot to see them."


@dataclass
class _Section:
    title: str
    body: str
    advice: str = ""
    """How to get what was truncated."""
    fence_language: str | None = None
    omitted_length: int = 0

    def shrink(self, excess_size: int) -> None:
        """Remove `excess_size` bytes, or the whole body if that is smaller."""
        size = get_byte_size(self.body)
        # Replacing a shorter body with a notice would save nothing.
        if excess_size > 0 and (size > NOTICE_RESERVE or self.omitted_length):
            prefix = truncate_at_line(self.body, size - excess_size - NOTICE_RESERVE)
            self.omitted_length += len(self.body) - len(prefix)
            self.body = prefix

    def render(self) -> str:
        parts = []
        if self.body:
            parts.append(f"```{self.fence_language}\n{self.body}\n```" if self.fence_language else self.body)
        if self.omitted_length:
            parts.append(format_truncation_notice(self.omitted_length, self.advice))
        return "\n".join([f"### {self.title}", *parts]) if parts else ""


def render_response(response: Response) -> str:
    """At most `response.budget` bytes. Each truncated section says so, and keeps its code fence closed."""
    budget, language = response.budget, response.code_language
    error = _Section("Error", response.error or "")
    results = _Section("Result", "\n".join(map(str, response.results)), "Ask for less in one call.")
    code = _Section(
        "Ran Playwright code",
        "\n".join(response.code) if language else "",
        "The reply had no room for the rest of the code.",
        _FENCE_LANGUAGES[language] if language else None,
    )
    tabs = _Section("Open tabs", "" if response.tabs is None else _format_tabs(response.tabs))
    page = _Section("Page", _format_page(response.page) if response.page else "")
    modal_states = _Section("Modal state", _format_list(response.modal_states))
    snapshot = _Section("Snapshot", response.snapshot or "", _SNAPSHOT_ADVICE, "yaml")
    changes = _Section("Changes", format_changes(response.changes), _SNAPSHOT_ADVICE)
    events = _Section("Events", _format_list(response.events))
    sections = (error, results, code, tabs, page, modal_states, snapshot, changes, events)

    for section, max_size in ((error, budget // 4), (tabs, budget // 4), (events, budget // 2)):
        section.shrink(get_byte_size(section.body) - max_size)
    text = _join_sections(sections)
    # First what can be requested again, and last what is reported only once.
    for section in (code, snapshot, changes, results, tabs, page, events, modal_states, error):
        if (excess_size := get_byte_size(text) - budget) <= 0:
            break
        section.shrink(excess_size)
        text = _join_sections(sections)
    # The round trip replaces unpaired surrogates, which a transport cannot encode.
    return truncate_with_notice(text or "### Result\nDone.", budget).encode(errors="replace").decode()


def format_changes(changes: str | None) -> str:
    return "" if changes is None else changes or "None in the page's content."


def _join_sections(sections: Iterable[_Section]) -> str:
    return "\n".join(filter(None, (section.render() for section in sections)))


def _format_tabs(tabs: Sequence[TabInfo]) -> str:
    lines = [
        f"{index}: {tab.id}{' (current)' * tab.is_current}{' (dialog open)' * tab.has_dialog} [{tab.title}]({tab.url})"
        for index, tab in enumerate(tabs)
    ]
    return _format_list(lines or ["None."])


def _format_page(page: PageInfo) -> str:
    details = {"Page Title": page.title, "HTTP status": page.http_status, "Tab": page.tab_id}
    return _format_list([f"Page URL: {page.url}", *(f"{label}: {value}" for label, value in details.items() if value)])


def _format_list(items: Iterable[object]) -> str:
    return "\n".join(f"- {item}" for item in items)
