"""Auto-attaches to a browser's targets, and opens and closes its pages."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from ..errors import EngineError, TargetGone
from ..launcher.browser_connection import BrowserConnection
from ..page.page import AUTO_ATTACH
from ..protocol import Json, Session
from .page_closer import PageCloser


class HiddenPage(NamedTuple):
    """A page for the engine's own use, which never becomes a tab. It starts paused."""

    session: Session
    target_id: str


class TargetManager:
    def __init__(self, connection: BrowserConnection, on_attached: Callable[[Session, Json], None]) -> None:
        """`on_attached` gets the session and the Target.attachedToTarget event of every target but a hidden page."""
        self._root = connection.connection.root
        self._sessions = connection.connection.sessions
        self._on_attached = on_attached
        self._deferred_events: dict[str, Json] | None = None
        """While a hidden page is being created, the attach event of each page, by target id."""
        self._hidden_page_lock = asyncio.Lock()
        self._page_closer = PageCloser(connection, self.create_hidden_page)
        self._root.on("Target.attachedToTarget", self._on_attached_to_target)

    async def enable_auto_attach(self) -> None:
        await self._root.send("Target.setAutoAttach", AUTO_ATTACH)

    async def create_hidden_page(self, context_params: Json) -> HiddenPage:
        """The caller closes the page. `context_params` is a `Context.scope`."""
        async with self._hidden_page_lock:
            # A page attaches before Target.createTarget returns its id, and only the id distinguishes it from a tab.
            deferred_events: dict[str, Json] = {}
            self._deferred_events = deferred_events
            try:
                params = {"url": "about:blank", "background": True, **context_params}
                target_id = (await self._root.send("Target.createTarget", params))["targetId"]
                event = deferred_events.pop(target_id, None)
                if not event or event["sessionId"] not in self._sessions:
                    raise TargetGone("The browser did not open a page.")
                return HiddenPage(self._sessions[event["sessionId"]], target_id)
            finally:
                self._deferred_events = None
                for event in deferred_events.values():
                    if event["sessionId"] in self._sessions:
                        self._on_attached_to_target(event)

    @asynccontextmanager
    async def open_hidden_page(self, context_params: Json) -> AsyncIterator[HiddenPage]:
        """Like `create_hidden_page`, but the page is closed on exit."""
        page = await self.create_hidden_page(context_params)
        try:
            yield page
        finally:
            with suppress(EngineError):
                await self.close_page(page.target_id)

    async def close_page(self, target_id: str) -> None:
        """Close a tab or a hidden page, and keep a persistent profile's session cookies."""
        await self._page_closer.close_page(target_id)

    def _on_attached_to_target(self, event: Json) -> None:
        target = event["targetInfo"]
        if self._deferred_events is not None and target["type"] == "page":
            self._deferred_events[target["targetId"]] = event
        else:
            self._on_attached(self._sessions[event["sessionId"]], event)
