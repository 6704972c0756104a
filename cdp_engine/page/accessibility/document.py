"""One document's accessibility tree. It is updated incrementally, so a refresh costs in proportion to the change."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from functools import partial

from ...errors import EngineError
from ...snapshot.ax_tree_cache import AXTreeCache
from ...snapshot.builder import SnapshotBuilder
from ...snapshot.snapshot_node import SnapshotNode
from ...utils.tasks import spawn_background_task
from ..frame_manager import Frame
from ..isolated_world import IsolatedWorld
from .dom_scan import DomScanner, DomScanResult
from .fetcher import AXFetcher
from .options import TreeOptions
from .skipped_content import SkippedContentFetcher

MAX_NODE_COUNT = 500_000
"""In a document with more nodes, only those in the viewport are fetched."""

_MAX_SMALL_PAGE_ELEMENT_COUNT = 600  # The first fetch of a larger page covers only the viewport.
_MAX_QUICK_PATCH_NODE_COUNT = 3000
_MAX_ROUND_COUNT = 20  # Bounds the refresh of a page that never stops changing.
_MAX_TRANSIENT_MESSAGE_COUNT = 8
_FULL_FETCH_SECONDS_PER_NODE = 40e-6
_PREFETCH_DELAY = 0.01


class RefreshMode(IntEnum):
    """How much a refresh fetches and verifies, in increasing order of cost."""

    BEFORE_NAVIGATION = -1
    """Takes the shortcuts of both `QUICK` and `BEFORE_ACTION`."""
    QUICK = 0
    """Large new subtrees outside the viewport may stay unfetched."""
    BEFORE_ACTION = 1
    """Like `COMPLETE`, but does not wait for throttled updates if the DOM is unchanged."""
    COMPLETE = 2
    """Fetches every node."""
    THOROUGH = 3
    """Also scans the whole DOM, for style changes that cause no mutation."""
    FULL_FETCH = 4
    """Also reads frames with no timeout, and uses `getFullAXTree` for a document that has changed at all."""


class Document:
    def __init__(self, frame: Frame, options: TreeOptions) -> None:
        self.frame = frame
        self.serial = frame.serial
        self.session = frame.session
        self.world = IsolatedWorld(frame.session, frame.id)
        self.ax_cache = AXTreeCache()
        self.fetcher = AXFetcher(frame.session, frame.id, self.ax_cache)
        self.transient_messages: list[str] = []
        """Status messages that appeared and were removed between two refreshes."""
        self.is_partial = False
        """Whether some nodes outside the viewport have not been fetched."""
        self.is_unresponsive = False
        self.is_too_deep = False
        self.is_restyled = False
        """Whether styles changed without a DOM mutation, so that the next refresh must scan every element."""
        self.was_reported = False
        """Whether the result of the last refresh was reported to the caller."""
        self._scanner = DomScanner(frame.session, self.world, self.ax_cache, options.test_id_attribute)
        self._skipped_fetcher = SkippedContentFetcher(
            frame.session, self.world, self.ax_cache, self._scanner, self.fetcher
        )
        self._builder = SnapshotBuilder(self.ax_cache, self.serial, options.snapshot_format)
        self._options = options
        self._is_synchronized = False  # Whether the last refresh completed, so that no change was lost.
        self._is_large_and_new = False  # Whether the last refresh rebuilt the cache of a large page.
        self._visible_ids: set[int] | None = None
        self._lock = asyncio.Lock()
        self._prefetch_task: asyncio.Task[None] | None = None

    @property
    def is_current(self) -> bool:
        return self.frame.serial == self.serial and not self.session.close_error

    @property
    def is_too_large(self) -> bool:
        return len(self.ax_cache.nodes) > MAX_NODE_COUNT

    @property
    def unread_reason(self) -> str:
        """Why a frame's content is unknown, as the predicate of "this frame ...". Empty if it is known."""
        if self.frame.is_unreachable or self.frame.parent_id is None:
            return ""
        if self.is_too_deep:
            return "is nested too deeply to be read"
        if self.is_unresponsive:
            return "is not answering"
        return "" if self.ax_cache.root_id else "is still loading"

    async def refresh(self, mode: RefreshMode) -> None:
        async with self._lock:
            await self.world.prepare()
            is_synchronized, self._is_synchronized, self._visible_ids = self._is_synchronized, False, None
            if not is_synchronized:
                self.session.send("Accessibility.enable")
            await self._update_cache(mode, is_synchronized)
            await self._update_skipped_content(mode)
            self._is_synchronized = True
        self._start_prefetch()

    async def fetch_remaining(self) -> None:
        """Fetch the nodes that a quick refresh left out, without applying any update."""
        async with self._lock:
            await self._fetch_unwatched()
            if self.ax_cache.has_lost_nodes:
                await self._fetch_atomically()
            await self._update_skipped_content(RefreshMode.BEFORE_ACTION)
            self.ax_cache.unscanned_nodes.clear()

    def build_nodes(self, frame_nodes: dict[int, Sequence[SnapshotNode]]) -> Sequence[SnapshotNode]:
        """Build the snapshot nodes. `frame_nodes` has those of each child frame, by the id of its owner element."""
        self._builder.invalidate(self.ax_cache.pop_changed_ids())
        return self._builder.build(frame_nodes)

    async def get_visible_node_ids(self) -> set[int]:
        if self._visible_ids is None:
            self._visible_ids, _ = await self._scanner.find_viewport_elements(include_priority=False)
        return self._visible_ids

    def invalidate_cache(self) -> None:
        """Call after Chromium has discarded its tree. The next refresh rebuilds the cache, and refs stay valid."""
        self.stop_prefetch()
        self.fetcher.reset_tree()
        self._is_synchronized = self.is_partial = False

    def stop_prefetch(self) -> None:
        if self._prefetch_task:
            self._prefetch_task.cancel()
            self._prefetch_task = None

    async def _update_cache(self, mode: RefreshMode, is_synchronized: bool) -> None:
        """Scan the DOM, then fetch the full tree or apply the changes, whichever is reliable and cheaper."""
        ax_cache, fetcher = self.ax_cache, self.fetcher
        scans_all = mode >= RefreshMode.THOROUGH or not is_synchronized or self.is_restyled
        scan = self._scanner.scan(is_full_scan=scans_all, was_reported=self.was_reported)
        self.is_restyled = self.was_reported = False
        # The updates are usually needed whatever the scan finds, so both share a round trip.
        is_flushed = is_synchronized and self._options.reports_updates() and not fetcher.throttle_remaining
        scan_result = (await asyncio.gather(scan, fetcher.fetch_root()))[0] if is_flushed else await scan
        messages = [*self.transient_messages, *scan_result.transient_messages]
        self.transient_messages = messages[-_MAX_TRANSIENT_MESSAGE_COUNT:]
        ax_cache.is_patched |= scan_result.has_mutated or bool(scan_result.invalidated_roots)
        if mode == RefreshMode.FULL_FETCH and ax_cache.is_patched:
            ax_cache.retained.stale.update(ax_cache.retained.collapsed)
        needs_rebuild = scan_result.has_overflowed or not is_synchronized
        self._is_large_and_new = needs_rebuild and scan_result.element_count > _MAX_SMALL_PAGE_ELEMENT_COUNT
        delay = 0 if needs_rebuild else fetcher.throttle_remaining
        is_before_action = mode in (RefreshMode.BEFORE_NAVIGATION, RefreshMode.BEFORE_ACTION)
        if delay and is_before_action and not (scan_result.modified_lineages or scan_result.invalidated_roots):
            return
        if (
            not self._options.reports_updates()
            or (needs_rebuild and scan_result.element_count <= _MAX_SMALL_PAGE_ELEMENT_COUNT)
            or (mode == RefreshMode.FULL_FETCH and (needs_rebuild or ax_cache.is_patched or not ax_cache.is_watched))
            or (not self.is_partial and len(ax_cache.nodes) * _FULL_FETCH_SECONDS_PER_NODE < delay / 2)
        ):
            await fetcher.fetch_full_tree()
            self.is_partial = False
            return
        if needs_rebuild:
            ax_cache.clear()
        elif delay:
            await asyncio.sleep(delay)
        if needs_rebuild or not is_flushed:
            await fetcher.fetch_root()
        await self._apply_changes(scan_result, mode, is_new=needs_rebuild)

    async def _apply_changes(self, scan_result: DomScanResult, mode: RefreshMode, *, is_new: bool) -> None:
        """Apply the queued updates, then fetch the nodes that they and `scan_result` invalidate."""
        ax_cache = self.ax_cache
        ax_cache.has_lost_nodes = False
        ax_cache.invalidate_unstable_nodes()
        ax_cache.invalidate_unreported_nodes()
        for lineage in scan_result.modified_lineages:
            ax_cache.invalidate_ancestors(lineage)
        ax_cache.apply_updates()
        ax_cache.invalidate_subtrees(scan_result.invalidated_roots)
        node_budget = 0 if is_new or mode == RefreshMode.BEFORE_NAVIGATION else _MAX_QUICK_PATCH_NODE_COUNT
        for _ in range(_MAX_ROUND_COUNT):
            await self._fetch_unwatched(None if mode > RefreshMode.QUICK else node_budget)
            if ax_cache.has_lost_nodes:
                await self._fetch_atomically()
                break
            if dirty_ids := ax_cache.pop_dirty_nodes():
                await self.fetcher.refetch_nodes(dirty_ids)
            elif not is_new and (unscanned := ax_cache.pop_unscanned_nodes()):
                await self._scanner.scan_nodes(unscanned)
                await self.fetcher.fetch_root()
                ax_cache.apply_updates()
            else:
                break
        else:
            await self._fetch_atomically()
        ax_cache.unscanned_nodes.clear()
        ax_cache.prune_metadata()

    async def _update_skipped_content(self, mode: RefreshMode) -> None:
        ax_cache = self.ax_cache
        if not (self._scanner.has_auto_elements or ax_cache.retained.anchors):
            return
        is_incomplete = self.is_partial or self._is_large_and_new or bool(ax_cache.retained.unread)
        is_deferred = self.is_too_large or (mode <= RefreshMode.QUICK and is_incomplete)
        fetch_unwatched = partial(self._fetch_unwatched, 0 if is_deferred else None)
        await self._skipped_fetcher.update(
            fetch_unwatched, defer=is_deferred, compare_all_styles=mode >= RefreshMode.COMPLETE
        )
        self.is_partial |= bool(ax_cache.retained.unread)

    async def _fetch_atomically(self) -> None:
        """For a page that changes faster than it can be traversed: only `getFullAXTree` gives a consistent state."""
        if not self.is_too_large:
            scan = self._scanner.scan_nodes(self.ax_cache.pop_unscanned_nodes())
            await asyncio.gather(scan, self.fetcher.fetch_full_tree())
            self.is_partial = False

    async def _fetch_unwatched(self, node_budget: int | None = None) -> None:
        """Fetch until every node is watched or, after `node_budget` new nodes, every node in the viewport."""
        ax_cache = self.ax_cache
        max_node_count = (
            MAX_NODE_COUNT if node_budget is None else min(MAX_NODE_COUNT, len(ax_cache.nodes) + node_budget - 1)
        )
        within: set[int] | None = None
        for _ in range(_MAX_ROUND_COUNT):
            if not ax_cache.is_root_watched:
                await self.fetcher.fetch_root()
            while True:
                if within is None and len(ax_cache.nodes) > max_node_count and not ax_cache.is_watched:
                    self._visible_ids, priority_ids = await self._scanner.find_viewport_elements(include_priority=True)
                    within = self._visible_ids | priority_ids | {ax_cache.root_id}
                if not await self.fetcher.fetch_unwatched_batch(within):
                    break
            if ax_cache.is_root_watched:
                self.is_partial = not ax_cache.is_watched
                return
        await self.fetcher.fetch_full_tree()  # Frames keep loading, and each load unwatches every node.
        self.is_partial = False

    def _start_prefetch(self) -> None:
        """Fetch and watch the remaining nodes in the background, between the caller's calls."""
        if (
            self._options.reports_updates()
            and not self.ax_cache.is_watched
            and (not self._prefetch_task or self._prefetch_task.done())
        ):
            self._prefetch_task = spawn_background_task(self._prefetch_nodes())

    async def _prefetch_nodes(self) -> None:
        await asyncio.sleep(_PREFETCH_DELAY)
        with suppress(EngineError):
            async with self._lock:
                if not self.ax_cache.is_root_watched:
                    await self.fetcher.fetch_root()
            while self.is_current and not self.is_too_large:
                async with self._lock:
                    if not await self.fetcher.fetch_unwatched_batch():
                        return
