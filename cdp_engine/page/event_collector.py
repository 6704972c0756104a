"""The event lines of a report: notices, transient messages, failed requests, console errors and limits."""

from collections.abc import Container

from ..utils.text import quote_text
from .accessibility.document import MAX_NODE_COUNT
from .downloads import Download
from .page import Page

_MAX_LINE_COUNT_PER_KIND = 3
_MAX_TRANSIENT_MESSAGE_COUNT = 5
_MAX_CONSOLE_ERROR_LENGTH = 200


class EventCollector:
    """Keeps a cursor into each of the page's logs, so that each entry is reported once."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._console_cursor = 0
        self._failure_cursor = 0
        self._download_cursor = 0
        self._running_downloads: list[Download] = []

    def pop_events(self, removed_texts: Container[str]) -> list[str]:
        """`removed_texts` are omitted, because the accompanying diff lists them."""
        return [
            *self._page.notices.pop_all(),
            *self._pop_transient_messages(removed_texts),
            *self._pop_failed_requests(),
            *self._pop_console_errors(),
            *self._describe_exceeded_limits(),
        ]

    def pop_downloads(self) -> list[Download]:
        """Return the downloads that have ended or begun since the last call."""
        log = self._page.downloads
        ended = [download for download in self._running_downloads if download.state != "running"]
        begun, self._download_cursor = log.get_after(self._download_cursor), log.count
        self._running_downloads = [item for item in self._running_downloads + begun if item.state == "running"]
        return ended + begun

    def _pop_transient_messages(self, removed_texts: Container[str]) -> list[str]:
        page, texts = self._page, []
        for document in page.tree.documents:
            texts += document.transient_messages
            document.transient_messages = []
        unreported = [text for text in dict.fromkeys(map(page.redact, texts)) if text not in removed_texts]
        return [f"Shown, then gone: {quote_text(text)}" for text in unreported[-_MAX_TRANSIENT_MESSAGE_COUNT:]]

    def _pop_failed_requests(self) -> list[str]:
        page, log = self._page, self._page.network.failures
        requests, self._failure_cursor = log.get_after(self._failure_cursor), log.count
        lines = []
        for request in requests:
            reason = page.context_state.network.get_block_reason(request.url)
            is_relevant = reason or not request.is_static or request.type == "Script"
            if is_relevant and request.id != page.frames.main.loader_id and request.number > page.network.page_start:
                lines.append(f"Request {request.describe(page.redact)}" + (f": {reason}" if reason else ""))
        return _truncate_lines(lines, "failed requests")

    def _pop_console_errors(self) -> list[str]:
        page, log = self._page, self._page.console.log
        messages, self._console_cursor = log.get_after(self._console_cursor), log.count
        errors = [message for message in messages if message.level == "error" and not message.from_network]
        lines = dict.fromkeys(f"Console {error.describe(page.redact, _MAX_CONSOLE_ERROR_LENGTH)}" for error in errors)
        return _truncate_lines(list(lines), "console errors")

    def _describe_exceeded_limits(self) -> list[str]:
        if any(document.is_too_large for document in self._page.tree.documents):
            return [f"The page has over {MAX_NODE_COUNT} nodes. Beyond those, only what is scrolled to is read."]
        return []


def _truncate_lines(lines: list[str], plural_noun: str) -> list[str]:
    omitted_count = len(lines) - _MAX_LINE_COUNT_PER_KIND
    return [*lines[:_MAX_LINE_COUNT_PER_KIND], f"… {omitted_count} more {plural_noun}"] if omitted_count > 0 else lines
