"""Reads the local storage and IndexedDB of origins into the entries of a storage state."""

from contextlib import suppress

from ...errors import EngineError, InvalidInput
from ...page.page import Page
from ...page.web_storage import WebStorage
from ...protocol import Json
from ...utils.text import quote_text, truncate
from .indexed_db import IndexedDB
from .state_writer import BACKUP_PREFIX, describe_database
from .storage_page import StoragePage

_MAX_INDEXED_DB_LENGTH = 50_000_000
"""Characters of JSON in one state, so that the saved file stays within what `read_storage_state` accepts."""
_MAX_LISTED_KEY_COUNT = 5
_TAB_TIMEOUT = 0.3


class StateReader:
    def __init__(self) -> None:
        self.entries: list[Json] = []
        self.omitted: list[str] = []
        """One sentence for each omission."""
        self._remaining_length = _MAX_INDEXED_DB_LENGTH

    async def read_from_tab(self, origin: str, pages: list[Page]) -> bool:
        """Much faster than a `StoragePage`. False if no responsive tab shows `origin`, or if it has databases."""
        for page in pages:
            main_frame, serial = page.frames.main, page.frames.main.serial
            shows_origin = page.url.startswith(origin + "/") and not (
                main_frame.is_unreachable or main_frame.navigation or page.blocking_error
            )
            if shows_origin and await page.tree.is_responsive(page.session, _TAB_TIMEOUT):
                with suppress(EngineError):
                    items = await WebStorage(page.session, main_frame.id, "localStorage").items()
                    names = await IndexedDB(page.session, main_frame.id, origin).list_databases(_TAB_TIMEOUT)
                    if names or main_frame.serial != serial:
                        return False
                    self._add_entry(origin, items, [])
                    return True
        return False

    async def read_from_storage_page(self, origin: str, storage_page: StoragePage) -> None:
        try:
            items = await (await storage_page.open_local_storage(origin)).items()
            indexed_db = await storage_page.open_indexed_db(origin)
        except InvalidInput as error:
            self.omitted.append(f"The storage of {truncate(origin, 200)} was not saved. {error}")
            return
        databases = []
        try:
            names = await indexed_db.list_databases()
        except InvalidInput as error:
            self.omitted.append(f"The IndexedDB databases of {truncate(origin, 200)} were not saved: {error}.")
            names = []
        for name in names:
            if not name.startswith(BACKUP_PREFIX) and (
                database := await self._export_database(indexed_db, origin, name)
            ):
                databases.append(database)
        self._add_entry(origin, items, databases)

    async def _export_database(self, indexed_db: IndexedDB, origin: str, name: str) -> Json | None:
        try:
            exported = await indexed_db.export_database(name, self._remaining_length)
        except InvalidInput as error:
            self.omitted.append(f"{describe_database(origin, name)} was not saved: {error}.")
            return None
        self._remaining_length -= exported.length
        keys_by_cause: dict[tuple[str, str], list[str]] = {}
        for record in exported.omitted_records:
            keys_by_cause.setdefault((record["store"], record["type"]), []).append(record["key"])
        for (store_name, value_type), keys in keys_by_cause.items():
            listed_keys = ", ".join(quote_text(truncate(key, 60)) for key in keys[:_MAX_LISTED_KEY_COUNT])
            if len(keys) > _MAX_LISTED_KEY_COUNT:
                listed_keys += f" and {len(keys) - _MAX_LISTED_KEY_COUNT} more"
            self.omitted.append(
                f"{describe_database(origin, name)} was saved without the records of store "
                f"{quote_text(truncate(store_name, 100))} that hold {value_type}, which has no encoding. "
                f"Keys: {listed_keys}."
            )
        return exported.database

    def _add_entry(self, origin: str, items: dict[str, str], databases: list[Json]) -> None:
        if items or databases:
            entry = {
                "origin": origin,
                "localStorage": [{"name": name, "value": value} for name, value in items.items()],
            }
            self.entries.append(entry | ({"indexedDB": databases} if databases else {}))
