"""Refreshing a page's tree, with retries when a navigation replaces the document during the refresh."""

import asyncio
from collections.abc import Callable

from ..errors import NavigationError, PageHung, ProtocolError
from ..snapshot.refs import RefMap
from ..snapshot.snapshot_node import SnapshotNode
from ..utils.tasks import spawn_background_task
from .accessibility.document import RefreshMode
from .accessibility.page_tree import PageTree
from .change_tracker import ChangeTracker
from .context_options import Timeouts
from .frame_manager import Frame
from .navigation_waiter import NavigationWaiter, WaitUntil

_MAX_ATTEMPT_COUNT = 5
_NAVIGATION_EVENT_TIMEOUT = 0.2  # A command can fail before the event of the navigation that made it fail.


class TreeRefresher:
    """Keeps the refs and the change tracker consistent with the tree that it refreshes."""

    def __init__(
        self,
        main_frame: Frame,
        tree: PageTree,
        refs: RefMap,
        change_tracker: ChangeTracker,
        navigation_waiter: NavigationWaiter,
        *,
        wait_until: WaitUntil,
        get_timeouts: Callable[[], Timeouts],
    ) -> None:
        self._main_frame = main_frame
        self._tree = tree
        self._refs = refs
        self._change_tracker = change_tracker
        self._navigation_waiter = navigation_waiter
        self._wait_until = wait_until
        self._get_timeouts = get_timeouts

    async def refresh_tree(self, mode: RefreshMode) -> SnapshotNode:
        main = self._main_frame
        for attempt in range(1, _MAX_ATTEMPT_COUNT + 1):
            await self._wait_for_document()
            serial = main.serial
            try:
                # Shielded, because a cancelled fetch would have to start over.
                await asyncio.shield(spawn_background_task(self._fetch_tree(mode)))
            except ProtocolError:
                has_navigated = await self._wait_for_replacement(serial)
                if attempt == _MAX_ATTEMPT_COUNT or (attempt > 1 and not has_navigated):
                    raise
                continue
            if main.serial == serial:
                self._refs.retain_documents({document.serial for document in self._tree.documents})
                return self._tree.root
        raise NavigationError("The page keeps navigating. Wait and try again.")

    def invalidate_if_large(self) -> bool:
        """See `PageTree.invalidate_if_large`. A partial tree cannot be the baseline of the one that replaces it."""
        if self._tree.is_partial:
            self._change_tracker.reset()
        return self._tree.invalidate_if_large()

    async def _wait_for_document(self) -> None:
        main, timeouts = self._main_frame, self._get_timeouts()
        await self._navigation_waiter.wait_for_commit()
        serial = main.serial
        if not await self._tree.is_responsive(main.session, timeouts.action) and not main.navigation:
            raise PageHung
        if main.serial != serial:
            await self._wait_until(lambda: main.is_parsed, self._navigation_waiter.clamp_timeout(timeouts.settle))

    async def _wait_for_replacement(self, serial: int) -> bool:
        main = self._main_frame
        return await self._wait_until(lambda: main.serial != serial or main.navigation, _NAVIGATION_EVENT_TIMEOUT)

    async def _fetch_tree(self, mode: RefreshMode) -> None:
        tree, previous_root = self._tree, self._tree.root
        for document in tree.documents:
            document.was_reported = self._change_tracker.is_baseline(previous_root)
        if mode > RefreshMode.QUICK and tree.is_partial:
            await tree.fetch_remaining()
            self._change_tracker.extend_baseline(previous_root, tree.root)
        await tree.refresh(mode)
