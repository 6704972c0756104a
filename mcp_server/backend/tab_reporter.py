"""Reports to one client how its tabs and downloads have changed since its last response."""

import asyncio
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from cdp_engine import Download, Tab
from cdp_engine.utils.text import to_single_line, truncate

from .browser_session import BrowserSession
from .response import Response, TabInfo
from .tab_selection import TabSelection
from .workspace import Workspace


class TabReporter:
    def __init__(self, browser_session: BrowserSession, tabs: TabSelection, workspace: Workspace) -> None:
        self._browser_session = browser_session
        self._tabs = tabs
        self._workspace = workspace
        self._reported_tabs: list[Tab] = []
        self._reported_current_tab: Tab | None = None
        # A client that joins a shared context gets no events for earlier downloads.
        self._reported_download_states: WeakKeyDictionary[Download, str] = WeakKeyDictionary(
            {download: download.state for tab in tabs.all for download in tab.downloads}
        )

    def add_closed_tabs(self, response: Response) -> None:
        for tab in filter(self._browser_session.was_closed_individually, self._reported_tabs):
            event = f"Tab {tab.id} was closed since the last reply, by the user or by a page."
            if tab is self._reported_current_tab:
                current_tab = self._tabs.current
                event += f" The current tab is now {current_tab.id}." if current_tab else " No tab was left open."
            response.add_event(event)

    async def add_tab_list(self, response: Response) -> None:
        """If the response asks for it, or if the set of tabs has changed and there are or were several."""
        tabs, previous_tabs = self._tabs.all, self._reported_tabs
        self._reported_tabs, self._reported_current_tab = tabs, self._tabs.current
        if response.includes_tabs or (tabs != previous_tabs and max(len(tabs), len(previous_tabs)) > 1):
            titles = await asyncio.gather(*(tab.title() for tab in tabs), return_exceptions=True)
            response.tabs = [
                self._describe_tab(tab, title if isinstance(title, str) else "")
                for tab, title in zip(tabs, titles, strict=True)
            ]

    def add_downloads(self, response: Response, downloads: Iterable[Download]) -> None:
        """Each state of a download is reported once."""
        for download in downloads:
            if self._reported_download_states.get(download) != download.state:
                self._reported_download_states[download] = download.state
                response.add_event(self._describe_download(download))

    def add_background_downloads(self, response: Response) -> None:
        """Those of the tabs that no call is using, such as a popup."""
        for tab in self._tabs.all:
            if not tab.turn.locked():
                self.add_downloads(response, tab.downloads)

    def _describe_tab(self, tab: Tab, title: str) -> TabInfo:
        redact = self._browser_session.redact
        return TabInfo(
            tab.id,
            title=to_single_line(truncate(redact(title), 80)),
            url=to_single_line(truncate(redact(tab.url), 200)),
            is_current=tab is self._tabs.current,
            has_dialog=tab.dialog is not None,
        )

    def _describe_download(self, download: Download) -> str:
        name = to_single_line(download.suggested_name)
        if download.path:
            return f"Downloaded {name} to {self._workspace.format_path(download.path)}"
        if download.state == "failed":
            return f"The download of {name} failed: {download.failure}."
        if download.state == "running":
            return f"Downloading {name}"
        return f"Downloaded {name} to the browser's own download directory."
