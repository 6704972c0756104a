"""Events that a page's content does not show: a suppressed print dialog, and a cancelled call's navigation."""

from collections.abc import Callable

from ..protocol import Json, Session
from ..utils.text import to_single_line, truncate

PRINT_BINDING = "reportPrint"
"""The binding that the injected script calls instead of opening the print dialog."""

_PRINT_NOTICE = "The page called print(). The print dialog was suppressed, and nothing was printed."


class NoticeQueue:
    """The unreported notices of one page, escaped, redacted and without duplicates."""

    def __init__(self, redact: Callable[[str], str]) -> None:
        self.has_cancelled_action = False
        """Whether the last action was cancelled, so that a navigation that commits now needs a notice."""
        self._redact = redact
        self._notices: list[str] = []

    def watch(self, session: Session) -> None:
        session.on("Runtime.bindingCalled", self._on_binding_called)

    def pop_all(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def add_cancelled_navigation(self, url: str) -> None:
        self.has_cancelled_action = False
        display_url = to_single_line(truncate(self._redact(url), 200))
        self._add_notice(f"An earlier call was cancelled, but the tab still navigated to {display_url}")

    def inherit_print_notice(self, popup_notices: NoticeQueue) -> None:
        """A popup may open, print and close within one action on its opener."""
        if _PRINT_NOTICE in popup_notices._notices:
            self._add_notice(_PRINT_NOTICE)

    def _on_binding_called(self, event: Json) -> None:
        if event["name"] == PRINT_BINDING:
            self._add_notice(_PRINT_NOTICE)

    def _add_notice(self, notice: str) -> None:
        if notice not in self._notices:
            self._notices.append(notice)
