"""The typed facade of js/standalone/indexed_db.js: one function for each of its exports."""

from typing import Any, Literal, TypedDict

from .call import InjectedCall

type Database = dict[str, Any]
"""In the format of Playwright's storage state."""


class DatabaseExport(TypedDict):
    database: Database
    length: int
    omittedRecords: list[dict[str, Any]]


def list_databases() -> InjectedCall[list[str]]:
    return InjectedCall("listDatabases", awaits_promise=True)


def export_database(name: str, max_length: int) -> InjectedCall[DatabaseExport]:
    return InjectedCall("exportDatabase", (name, max_length), awaits_promise=True)


def import_database(database: Database) -> InjectedCall[bool]:
    return InjectedCall("importDatabase", (database,), awaits_promise=True)


def copy_database(source_name: str, target_name: str) -> InjectedCall[bool]:
    return InjectedCall("copyDatabase", (source_name, target_name), awaits_promise=True)


def merge_database(database: Database) -> InjectedCall[Literal["merged", "empty", "conflict"]]:
    return InjectedCall("mergeDatabase", (database,), awaits_promise=True)
