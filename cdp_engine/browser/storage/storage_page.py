"""Accesses an origin's storage from a hidden page, with no request to the origin's server."""

import asyncio
import base64
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from ...errors import DeadlineExceeded, InvalidInput
from ...page.web_storage import WebStorage
from ...protocol import Json, Session
from ...utils.text import quote_text, truncate
from .indexed_db import IndexedDB

type HiddenPageOpener = Callable[[], AbstractAsyncContextManager[tuple[Session, str]]]
"""Opens a paused page in the context, as its session and target id. The page never becomes a tab."""

_EMPTY_PAGE_RESPONSE = {
    "responseCode": 200,
    "responseHeaders": [{"name": "Content-Type", "value": "text/html"}],
    # Without an icon, the browser would request one from the server as the page closes.
    "body": base64.b64encode(b'<link rel="icon" href="data:,">').decode(),
}
_NAVIGATION_TIMEOUT = 30.0


class StoragePage:
    def __init__(self, session: Session, frame_id: str) -> None:
        self._session = session
        self._frame_id = frame_id
        self._origin: str | None = None
        self.resolved_origins: dict[str, str] = {}
        """Each origin that the page has navigated to, with Chromium's serialization of it."""

    async def open_local_storage(self, origin: str) -> WebStorage:
        """The result is valid until another origin is opened."""
        await self._navigate(origin)
        return WebStorage(self._session, self._frame_id, "localStorage")

    async def open_indexed_db(self, origin: str) -> IndexedDB:
        """The result is valid until another origin is opened."""
        await self._navigate(origin)
        return IndexedDB(self._session, self._frame_id, self.resolved_origins[origin])

    async def clear_origin(self, origin: str) -> None:
        """Delete the local storage and IndexedDB of `origin`, with no navigation."""
        params = {"origin": origin, "storageTypes": "local_storage,indexeddb"}
        await self._session.send("Storage.clearDataForOrigin", params)

    async def _navigate(self, origin: str) -> None:
        if origin == self._origin:
            return
        self._origin = None
        frames: asyncio.Queue[Json] = asyncio.Queue()
        error_prefix = f"The storage of {quote_text(truncate(origin, 200))} cannot be reached"
        with self._session.listen("Page.frameNavigated", lambda event: frames.put_nowait(event["frame"])):
            reply = await self._session.send("Page.navigate", {"url": f"{origin}/"})
            if failure := reply.get("errorText"):
                raise InvalidInput(f"{error_prefix}: {failure}.")
            try:
                async with asyncio.timeout(_NAVIGATION_TIMEOUT):
                    frame = await frames.get()
                    while frame["loaderId"] != reply["loaderId"]:  # The error page of an earlier navigation.
                        frame = await frames.get()
            except TimeoutError as error:
                raise DeadlineExceeded("The browser did not open a page for reading storage.") from error
        if origin.startswith("http:") and frame["securityOrigin"].startswith("https:"):
            raise InvalidInput(f"{error_prefix}: the browser upgrades it to https.")
        self._origin, self.resolved_origins[origin] = origin, frame["securityOrigin"]


@asynccontextmanager
async def open_storage_page(open_hidden_page: HiddenPageOpener) -> AsyncIterator[StoragePage]:
    async with open_hidden_page() as (session, target_id):
        session.on(
            "Fetch.requestPaused",
            lambda event: session.send(
                "Fetch.fulfillRequest", {"requestId": event["requestId"], **_EMPTY_PAGE_RESPONSE}
            ),
        )
        await asyncio.gather(
            session.send("Page.enable"),
            session.send("Fetch.enable"),
            session.send("Network.enable"),
            session.send("Network.setBypassServiceWorker", {"bypass": True}),
            session.send("Runtime.runIfWaitingForDebugger"),
        )
        yield StoragePage(session, target_id)
