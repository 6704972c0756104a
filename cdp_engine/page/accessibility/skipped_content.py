"""Fetching the off-screen content of `content-visibility: auto` elements, which the accessibility tree omits.

The content is revealed only while the page is paused in the debugger, so no page script sees the changed styles.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

from ...injected import api
from ...protocol import Session
from ...snapshot.ax_tree_cache import AXTreeCache
from ..isolated_world import IsolatedWorld
from .dom_scan import DomScanner
from .fetcher import AXFetcher

_MAX_FETCH_ROUND_COUNT = 5
_MAX_WALKED_ROOT_COUNT = 20
_PAUSE_TIMEOUT = 120.0
# Pauses do not nest within a renderer process, and CDP does not say which sessions share one.
_pause_locks: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()


class SkippedContentFetcher:
    def __init__(
        self, session: Session, world: IsolatedWorld, ax_cache: AXTreeCache, scanner: DomScanner, fetcher: AXFetcher
    ) -> None:
        self._session = session
        self._world = world
        self._ax_cache = ax_cache
        self._scanner = scanner
        self._fetcher = fetcher
        self._lineages: list[list[int]] = []  # Each skipped root, then its ancestors if they were requested.
        self._version = -1

    async def update(
        self, fetch_missing: Callable[[], Awaitable[None]], *, defer: bool, compare_all_styles: bool
    ) -> None:
        """Fetch the skipped content that is not current or, with `defer`, mark it as unread.

        `fetch_missing` fetches the cache's missing nodes.
        """
        ax_cache = self._ax_cache
        pending = await self._find_pending_roots(compare_all_styles=compare_all_styles, with_lineages=defer)
        if pending and not defer:
            async with self._pause_page():
                await self._fetch_revealed(fetch_missing)
            return
        await self._fetch_missing_and_dirty(fetch_missing)
        for lineage in pending.values():
            ax_cache.mark_skipped_content_unread(lineage)

    async def _find_pending_roots(self, *, compare_all_styles: bool, with_lineages: bool) -> dict[int, list[int]]:
        """Drop retained content that is stale. Returns the lineage of each root to fetch, by its index in the page."""
        report, ids = await self._world.call(
            api.check_skipped_content(
                compare_all_styles=compare_all_styles, with_lineages=with_lineages, known_version=self._version
            )
        )
        if report["lineages"] is not None:
            self._lineages = [[ids[index] for index in lineage] for lineage in report["lineages"]]
        self._version, lineages = report["version"], self._lineages
        for indexes in report["newlyRendered"]:
            self._ax_cache.invalidate_content([ids[index] for index in indexes])
        stale = set(report["staleIndexes"])
        self._ax_cache.release_skipped_content(
            {lineage[0] for index, lineage in enumerate(lineages) if index not in stale}, has_stale_root=bool(stale)
        )
        retained = self._ax_cache.retained.anchors
        return {index: lineage for index, lineage in enumerate(lineages) if lineage[0] not in retained}

    async def _fetch_revealed(self, fetch_missing: Callable[[], Awaitable[None]]) -> None:
        ax_cache, fetcher = self._ax_cache, self._fetcher
        pending = await self._find_pending_roots(compare_all_styles=False, with_lineages=True)
        await self._fetch_missing_and_dirty(fetch_missing)
        if not pending:
            return
        lineages = list(pending.values())
        # Each command updates every revealed element, so many of them are cheaper to fetch in one.
        fetches_all = len(pending) > max(_MAX_WALKED_ROOT_COUNT, len(ax_cache.retained.anchors) // 10)
        try:
            report, ids = await self._world.call(api.reveal_skipped_content(list(pending)))
            await self._scanner.apply_report(report, ids)
            dependents = {node_id for lineage in lineages for node_id in ax_cache.get_content_dependents(lineage)}
            if fetches_all:
                await fetcher.fetch_full_tree()
                dependents.update(filter(ax_cache.has_external_label, ax_cache.nodes))
            else:
                ax_cache.invalidate_subtrees([ids[index] for index in report["revealed"]])
                await fetcher.refetch_nodes(list(dependents))
                dependents.update(
                    filter(ax_cache.has_external_label, await self._fetch_missing_and_dirty(fetch_missing))
                )
        finally:
            self._world.send(api.restore_skipped_content(), urgent=True)
        if fetches_all:
            collapsed = {node.id: node for node in await fetcher.fetch_all_nodes() if node.id in dependents}
        else:
            collapsed = await fetcher.fetch_nodes(list(dependents))
        await fetcher.fetch_root()  # Flushes the updates that the reveal caused, so that they are discarded.
        ax_cache.retain_skipped_content(lineages, collapsed)

    async def _fetch_missing_and_dirty(self, fetch_missing: Callable[[], Awaitable[None]]) -> list[int]:
        """Fetch the missing nodes and the invalidated ones. Returns the ids of the latter."""
        dirty_ids: list[int] = []
        await fetch_missing()
        for _ in range(_MAX_FETCH_ROUND_COUNT):
            if not (node_ids := self._ax_cache.pop_dirty_nodes()):
                break
            await self._fetcher.refetch_nodes(node_ids)
            await fetch_missing()
            dirty_ids += node_ids
        return dirty_ids

    @asynccontextmanager
    async def _pause_page(self) -> AsyncIterator[None]:
        """Commands that are sent within the block run in the debugger's nested message loop."""
        send = self._session.send
        await self._world.call(api.restore_skipped_content())  # A busy page must time out before it takes the lock.
        async with _pause_locks.setdefault(self._session.connection, asyncio.Lock()):
            send("Debugger.enable", {"maxScriptsCacheSize": 0})
            resumed = self._world.send(api.pause_page(), timeout=_PAUSE_TIMEOUT)
            try:
                yield
            finally:
                send("Debugger.disable", urgent=True)
            await resumed  # Chromium discards input until then.
