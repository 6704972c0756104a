"""The IndexedDB databases of the document in a page's main frame."""

from typing import Literal, NamedTuple, cast

from ...errors import DeadlineExceeded, InvalidInput
from ...injected import indexed_db_api
from ...injected.call import InjectedCall
from ...injected.scripts import build_indexed_db_expression
from ...page.storage_world import evaluate_json
from ...protocol import Json, Session
from ...utils.text import to_single_line, truncate

_TRANSFER_TIMEOUT = 120.0
_MAX_WRITE_ATTEMPT_COUNT = 5


class ExportedDatabase(NamedTuple):
    database: Json
    length: int
    """The size of its records as JSON, in characters."""
    omitted_records: list[Json]
    """The `store`, `key` and unsupported `type` of each record that has no encoding."""


class IndexedDB:
    """A failure in the page is raised as InvalidInput, whose message is the cause alone."""

    def __init__(self, session: Session, frame_id: str, origin: str) -> None:
        self._session = session
        self._frame_id = frame_id
        self._origin = origin

    async def list_databases(self, timeout: float = _TRANSFER_TIMEOUT) -> list[str]:
        return sorted(await self._call_function(indexed_db_api.list_databases(), timeout=timeout))

    async def export_database(self, name: str, max_length: int) -> ExportedDatabase:
        result = await self._call_function(indexed_db_api.export_database(name, max_length))
        return ExportedDatabase(result["database"], result["length"], result["omittedRecords"])

    async def import_database(self, database: Json) -> None:
        await self._overwrite_database(database["name"], indexed_db_api.import_database(database))

    async def copy_database(self, source_name: str, target_name: str) -> None:
        await self._overwrite_database(target_name, indexed_db_api.copy_database(source_name, target_name))

    async def merge_database(self, database: Json) -> Literal["merged", "empty", "conflict"]:
        """If the schemas differ, nothing is written, and the result says whether the existing one has records."""
        return await self._call_function(indexed_db_api.merge_database(database))

    async def delete_database(self, name: str) -> None:
        """Unlike a page's `deleteDatabase`, this closes other pages' connections instead of waiting for them."""
        await self._session.send("IndexedDB.deleteDatabase", {"securityOrigin": self._origin, "databaseName": name})

    async def _overwrite_database(self, name: str, write_call: InjectedCall[bool]) -> None:
        for _ in range(_MAX_WRITE_ATTEMPT_COUNT):
            await self.delete_database(name)
            if await self._call_function(write_call):
                return
        raise DeadlineExceeded(f"A page of {self._origin} keeps reopening an IndexedDB database. Close its tab.")

    async def _call_function[Result](self, call: InjectedCall[Result], timeout: float = _TRANSFER_TIMEOUT) -> Result:
        source = build_indexed_db_expression(call)
        value, error = await evaluate_json(self._session, self._frame_id, source, timeout=timeout)
        if error is not None:
            raise InvalidInput(to_single_line(truncate(error, 200)).rstrip("."))
        return cast(Result, value)
