"""Saves and restores a context's cookies, local storage and IndexedDB together."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack, suppress
from operator import itemgetter
from pathlib import Path

from ...errors import EngineError, InvalidInput
from ...launcher.browser_connection import BrowserConnection
from ...page.page import Page
from ...protocol import Json, Session
from ...utils.origins import serialize_origin
from ...utils.tasks import wait_uninterrupted
from .cookies import Cookies
from .profile_origins import find_user_data_dir, list_profile_origins
from .state_file import checked_state
from .state_reader import StateReader
from .state_writer import StateWriter, WarningHandler
from .storage_page import HiddenPageOpener, open_storage_page

logger = logging.getLogger(__name__)


class StorageStateManager:
    """CDP cannot list the origins that have storage. They come from frame navigations and the profile's files."""

    def __init__(
        self,
        connection: BrowserConnection,
        context_params: Json,
        open_hidden_page: HiddenPageOpener,
        get_pages: Callable[[], list[Page]],
    ) -> None:
        """`context_params` is a `Context.scope`."""
        self._connection = connection
        self._root = connection.connection.root
        self.cookies = Cookies(self._root, context_params)
        self._open_hidden_page = open_hidden_page
        self._is_profile_context = not context_params
        self._get_pages = get_pages
        self._origins: set[str] = set()
        self._user_data_dir: Path | None = None
        self._lock = asyncio.Lock()

    def set_up_session(self, session: Session, _target_type: str) -> Iterable[asyncio.Future[Json]]:
        session.on("Page.frameNavigated", lambda event: self.add_origin(event["frame"]["securityOrigin"]))
        return ()

    def add_origin(self, url: str) -> None:
        """Record that the origin of `url` may have storage."""
        if origin := serialize_origin(url):
            self._origins.add(origin)

    async def save_state(self) -> Json:
        reader = StateReader()
        async with self._lock:
            if cause := await self._add_profile_origins():
                reader.omitted.append(f"The storage of origins that no open tab has shown was not saved: {cause}.")
            origins = sorted(self._origins)
            unread_origins = [origin for origin in origins if not await reader.read_from_tab(origin, self._get_pages())]
            if unread_origins:
                async with open_storage_page(self._open_hidden_page) as storage_page:
                    for origin in unread_origins:
                        await reader.read_from_storage_page(origin, storage_page)
            state = {"cookies": await self.cookies.find(), "origins": sorted(reader.entries, key=itemgetter("origin"))}
        if not reader.omitted:
            return state
        logger.warning('The storage state is incomplete. Its "omitted" key lists what is missing.')
        return state | {"omitted": reader.omitted}

    async def restore_state(
        self, state: Json, *, keep_existing: bool, on_warning: WarningHandler | None = None
    ) -> None:
        state = checked_state(state)
        for cookie in state["cookies"]:
            # Other browsers save a cookie that has no SameSite attribute this way, and Chromium would drop it.
            if cookie.get("sameSite") == "None" and not cookie["secure"]:
                del cookie["sameSite"]
        async with self._lock:
            if not keep_existing and (cause := await self._add_profile_origins()):
                warn = on_warning or logger.warning
                warn(f"The storage of origins that no open tab has shown was not cleared: {cause}.")
            writer = StateWriter(self.cookies, keep_existing=keep_existing, on_conflict=on_warning)
            # Cancelling the write itself would leave commands in flight, which could land after the rollback.
            cancelled = asyncio.Event()
            task = asyncio.create_task(self._write_state(writer, state, cancelled, keep_existing=keep_existing))
            try:
                await asyncio.shield(task)
            except asyncio.CancelledError:
                cancelled.set()
                with suppress(EngineError):
                    await wait_uninterrupted(task)
                raise

    async def _add_profile_origins(self) -> str | None:
        """Add the origins that earlier runs stored in the profile. Returns the cause if they cannot be listed."""
        if not self._is_profile_context:
            return None
        try:
            if not self._user_data_dir:
                self._user_data_dir = await find_user_data_dir(self._connection, self._open_hidden_page)
            if self._user_data_dir:
                self._origins |= await asyncio.to_thread(list_profile_origins, self._user_data_dir)
        except InvalidInput as error:
            return str(error)
        return None

    async def _write_state(
        self, writer: StateWriter, state: Json, cancelled: asyncio.Event, *, keep_existing: bool
    ) -> None:
        entries = _group_by_origin(state["origins"])
        obsolete_origins = set() if keep_existing else self._origins - entries.keys()
        async with AsyncExitStack() as stack:
            storage_page = None
            if entries or obsolete_origins:
                storage_page = await stack.enter_async_context(open_storage_page(self._open_hidden_page))
            try:
                await writer.write_cookies(state["cookies"])
                for origin, (items, databases) in entries.items():
                    if storage_page and not cancelled.is_set():
                        await writer.write_origin(storage_page, origin, items, databases)
                        self.add_origin(storage_page.resolved_origins[origin])
                        obsolete_origins.discard(storage_page.resolved_origins[origin])
            except Exception as error:
                await self._roll_back(writer, str(error))
                raise
            if cancelled.is_set():
                await self._roll_back(writer, "The call was cancelled.")
            elif storage_page:
                await writer.commit(storage_page, obsolete_origins)

    async def _roll_back(self, writer: StateWriter, cause: str) -> None:
        try:
            await writer.roll_back_cookies()
            if writer.has_storage_changes:
                # A new page, because the one that was written to may have crashed.
                async with open_storage_page(self._open_hidden_page) as storage_page:
                    await writer.roll_back_storage(storage_page)
        except EngineError as error:
            if self._root.close_error:
                raise
            raise EngineError(f"{cause} The earlier storage state was not fully restored either: {error}") from error


def _group_by_origin(entries: list[Json]) -> dict[str, tuple[dict[str, str], list[Json]]]:
    """The local storage items and the databases of each origin, however its entries spell it."""
    groups: dict[str, tuple[dict[str, str], list[Json]]] = {}
    for entry in entries:
        items, databases = groups.setdefault(serialize_origin(entry["origin"]), ({}, []))
        items.update((item["name"], item["value"]) for item in entry["localStorage"])
        databases += entry.get("indexedDB", ())
    return groups
