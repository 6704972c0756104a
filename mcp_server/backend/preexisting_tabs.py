"""The tabs that an attached browser had open at attach time, which belong to its user."""

from collections.abc import Collection

from cdp_engine import Tab


class PreexistingTabs:
    def __init__(self, tabs: Collection[Tab] = ()) -> None:
        self.unused = set(tabs)
        """Those that no call has run on as the current tab, so they may be frozen."""
        self.unselected = set(tabs)
        """Those that no client has selected, so they must not be navigated by default."""

    def mark_used(self, tab: Tab) -> None:
        self.unused.discard(tab)

    def mark_selected(self, tab: Tab) -> None:
        self.mark_used(tab)
        self.unselected.discard(tab)
