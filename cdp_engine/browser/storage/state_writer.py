"""Writes a storage state as a transaction: every change can be undone until `commit`."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from ...errors import EngineError, InvalidInput
from ...protocol import Json
from ...utils.text import quote_text, truncate
from .cookies import Cookies
from .indexed_db import IndexedDB
from .storage_page import StoragePage

BACKUP_PREFIX = "cdp-engine-backup-"
"""Starts the name of an IndexedDB database's temporary copy."""

type WarningHandler = Callable[[str], None]


class StateWriter:
    def __init__(self, cookies: Cookies, *, keep_existing: bool, on_conflict: WarningHandler | None) -> None:
        """Without `on_conflict`, a database that cannot be merged into the existing one is an error."""
        self._cookies = cookies
        self._keep_existing = keep_existing
        self._on_conflict = on_conflict
        self._undo_steps: list[Callable[[StoragePage], Awaitable[None]]] = []
        self._obsolete_databases: list[tuple[str, str]] = []
        """The origin and name of each database that `commit` deletes."""
        self._cookie_backup: list[Json] | None = None

    @property
    def has_storage_changes(self) -> bool:
        return bool(self._undo_steps)

    async def write_cookies(self, cookies: list[Json]) -> None:
        self._cookie_backup = await self._cookies.create_backup()
        if not self._keep_existing:
            await self._cookies.clear()
        await self._cookies.add(cookies)

    async def write_origin(
        self, storage_page: StoragePage, origin: str, items: dict[str, str], databases: list[Json]
    ) -> None:
        store = await storage_page.open_local_storage(origin)
        self._undo_steps.append(partial(_restore_items, origin, await store.items()))
        try:
            if not self._keep_existing:
                await store.clear()
            await store.update(items)
            indexed_db = await storage_page.open_indexed_db(origin)
            existing_names = await indexed_db.list_databases()
        except InvalidInput as error:
            raise InvalidInput(f"For {quote_text(truncate(origin, 200))}: {error}") from error
        for database in databases:
            try:
                await self._write_database(indexed_db, origin, database, exists=database["name"] in existing_names)
            except InvalidInput as error:
                raise InvalidInput(
                    f"{describe_database(origin, database['name'])} was not restored: {error}."
                ) from error
        if not self._keep_existing:
            written_names = {database["name"] for database in databases}
            self._obsolete_databases += [(origin, name) for name in existing_names if name not in written_names]

    async def commit(self, storage_page: StoragePage, obsolete_origins: Iterable[str]) -> None:
        """Perform the deletions, which cannot be undone."""
        for origin, name in self._obsolete_databases:
            await (await storage_page.open_indexed_db(origin)).delete_database(name)
        await asyncio.gather(*map(storage_page.clear_origin, obsolete_origins))

    async def roll_back_cookies(self) -> None:
        if self._cookie_backup is not None:
            await self._cookies.restore_backup(self._cookie_backup)

    async def roll_back_storage(self, storage_page: StoragePage) -> None:
        """A step that fails does not stop the others. The first failure is raised at the end."""
        errors = []
        for undo in reversed(self._undo_steps):
            try:
                await undo(storage_page)
            except EngineError as error:
                errors.append(error)
        if errors:
            raise errors[0]

    async def _write_database(self, indexed_db: IndexedDB, origin: str, database: Json, *, exists: bool) -> None:
        name = database["name"]
        if exists:
            # Copied inside the browser, since a value such as a CryptoKey cannot leave it.
            backup_name = f"{BACKUP_PREFIX}{secrets.token_hex(4)}-{name}"
            await indexed_db.copy_database(name, backup_name)
            self._obsolete_databases.append((origin, backup_name))
            self._undo_steps.append(partial(_restore_database, origin, name, backup_name))
        else:
            self._undo_steps.append(partial(_delete_database, origin, name))
        merge_result = await indexed_db.merge_database(database) if exists and self._keep_existing else None
        if merge_result == "conflict":
            cause = "the profile has one with records, and with another version or other object stores"
            if not self._on_conflict:
                raise InvalidInput(f"{cause}. Replace the storage state instead of adding to it, or use a new profile")
            self._on_conflict(f"{describe_database(origin, name)} was not restored: {cause}.")
        elif merge_result != "merged":
            await indexed_db.import_database(database)


def describe_database(origin: str, name: str) -> str:
    return f"The IndexedDB database {quote_text(truncate(name, 100))} of {truncate(origin, 200)}"


async def _restore_items(origin: str, items: dict[str, str], storage_page: StoragePage) -> None:
    store = await storage_page.open_local_storage(origin)
    await store.clear()
    await store.update(items)


async def _restore_database(origin: str, name: str, backup_name: str, storage_page: StoragePage) -> None:
    indexed_db = await storage_page.open_indexed_db(origin)
    await indexed_db.copy_database(backup_name, name)
    await indexed_db.delete_database(backup_name)


async def _delete_database(origin: str, name: str, storage_page: StoragePage) -> None:
    await (await storage_page.open_indexed_db(origin)).delete_database(name)
