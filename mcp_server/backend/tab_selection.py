"""A client's current tab."""

import asyncio
from collections.abc import Callable

from cdp_engine import InvalidInput, Tab
from cdp_engine.utils.text import quote_text, truncate

from .browser_session import BrowserSession

_RESPONSIVENESS_TIMEOUT = 1.5


class TabSelection:
    """Clients that share a browser session see the same tabs, but each has its own current one."""

    def __init__(self, browser_session: BrowserSession, add_notice: Callable[[str], None]) -> None:
        self._browser_session = browser_session
        self._add_notice = add_notice
        self._current: Tab | None = None
        self._selection_lock = asyncio.Lock()

    @property
    def all(self) -> list[Tab]:
        """The open tabs, oldest first."""
        return self._browser_session.tabs

    @property
    def current(self) -> Tab | None:
        """When the current tab closes, its opener becomes current, or else the newest tab."""
        tabs = self.all
        if self._current not in tabs:
            opener = self._current.opener if self._current else None
            self._current = opener if opener in tabs else tabs[-1] if tabs else None
        return self._current

    def select(self, tab: Tab) -> None:
        """Make `tab` current at the client's request, which permits navigating a pre-existing tab."""
        self._current = tab
        self._browser_session.preexisting_tabs.mark_selected(tab)

    async def ensure_current(self, *, for_navigation: bool = False) -> Tab:
        """The current tab. A new one is opened if there is none, or if it is a pre-existing tab that cannot be used."""
        async with self._selection_lock:
            default_context = await self._browser_session.ensure_context()
            self._current = tab = await self._get_usable_current(for_navigation) or await default_context.new_tab()
            self._browser_session.preexisting_tabs.mark_used(tab)
            return tab

    async def get_by_id(self, tab_id: str) -> Tab:
        await self._browser_session.ensure_context()
        if tab := next((tab for tab in self.all if tab.id == tab_id), None):
            return tab
        open_ids = ", ".join(tab.id for tab in self.all) or "none"
        raise InvalidInput(f"No tab {quote_text(truncate(tab_id, 40))} is open. The open tabs: {open_ids}.")

    async def _get_usable_current(self, for_navigation: bool) -> Tab | None:
        """A pre-existing tab is skipped if its owner would lose the page, or if it is frozen and would fail calls."""
        tab, preexisting_tabs = self.current, self._browser_session.preexisting_tabs
        if for_navigation and tab in preexisting_tabs.unselected:
            self._add_notice(f"Tab {tab.id} was open before, so it was left alone and a new tab was opened.")
            return None
        if tab in preexisting_tabs.unused and not await tab.is_responsive(_RESPONSIVENESS_TIMEOUT):
            self._add_notice(f"Tab {tab.id} is not responding, so it was left alone and a new tab was opened.")
            return None
        return tab
