"""Closes pages without ending a persistent profile's browsing session."""

import asyncio
from collections.abc import Awaitable, Callable

from ..launcher.browser_connection import BrowserConnection
from ..protocol import Json, Session


class PageCloser:
    """Chromium deletes session cookies when a profile's last window closes, so a blank page keeps that window open."""

    def __init__(
        self, connection: BrowserConnection, create_hidden_page: Callable[[Json], Awaitable[tuple[Session, str]]]
    ) -> None:
        self._root = connection.connection.root
        self._is_persistent = connection.profile_dir is not None
        self._create_hidden_page = create_hidden_page
        self._placeholder: Session | None = None
        self._closed_target_ids: set[str] = set()
        """Chromium lists a target until its renderer has finished unloading."""
        self._lock = asyncio.Lock()

    async def close_page(self, target_id: str) -> None:
        try:
            if self._is_persistent:
                await self._keep_window_open(target_id)
        finally:
            reply = self._root.send("Target.closeTarget", {"targetId": target_id})
        await reply

    async def _keep_window_open(self, target_id: str) -> None:
        async with self._lock:
            if (not self._placeholder or self._placeholder.close_error) and await self._is_last_page(target_id):
                self._placeholder, _ = await self._create_hidden_page({})
                self._placeholder.send("Runtime.runIfWaitingForDebugger")

    async def _is_last_page(self, target_id: str) -> bool:
        """Popups do not count as remaining pages, because they can close themselves."""
        targets, contexts = await asyncio.gather(
            self._root.send("Target.getTargets"), self._root.send("Target.getBrowserContexts")
        )
        pages = {
            target["targetId"]: target
            for target in targets["targetInfos"]
            if target["type"] == "page" and target.get("browserContextId") not in contexts["browserContextIds"]
        }
        self._closed_target_ids = (self._closed_target_ids | {target_id}) & pages.keys()
        remaining_ids = pages.keys() - self._closed_target_ids
        return target_id in pages and all("openerId" in pages[page_id] for page_id in remaining_ids)
