"""The origins that have storage in a profile on disk. CDP cannot list them, so their names come from its files.

Only names are read here. The data is read through the browser, so an origin with no data costs one navigation.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
lazy import sqlite3

from ...errors import DeadlineExceeded, InvalidInput, ProtocolError
from ...launcher.browser_connection import BrowserConnection
from ...page.file_access import find_unshared_file
from ...page.storage_world import evaluate_json
from ...protocol import Session
from .leveldb import list_keys
from .storage_page import HiddenPageOpener

_METADATA_PREFIX = b"META:"
_FIRST_PARTY_STORAGE_KEY = re.compile(r"(https?://[^/^\s]+)/?")
_INDEXED_DB_DIRECTORY = re.compile(r"(?P<scheme>https?)_(?P<host>.+)_(?P<port>\d+)(\.indexeddb\.leveldb)?")
_USER_DATA_DIR_SWITCH = re.compile(r'--user-data-dir="?(.+?)"?(?= "?--| about:| https?:|$)')
_MARKER_FILES = ("DevToolsActivePort", "Local State", "Preferences", "Default/Local Storage/leveldb/LOG")
_VERSION_PAGE_TIMEOUT = 10.0
_READ_PROFILE_PATH = """new Promise(resolve => setInterval(() => {
  const path = document.getElementById('profile_path')?.textContent;
  if (path) resolve(path);
}, 20))"""


async def find_user_data_dir(connection: BrowserConnection, open_hidden_page: HiddenPageOpener) -> Path | None:
    """None if the profile is temporary. Raises InvalidInput, with the cause alone, if its files cannot be found."""
    if connection.kind != "attached":
        return connection.profile_dir
    root = connection.connection.root
    async with open_hidden_page() as (session, target_id):
        session.send("Runtime.runIfWaitingForDebugger")
        directory = await _read_command_line_path(root) or await _read_version_page_path(session, target_id)
        if not directory:
            raise InvalidInput("the browser does not report its profile directory")
        # The same path on this machine may be another profile, whose origins must not leak to this browser.
        marker = next((directory / name for name in _MARKER_FILES if (directory / name).is_file()), None)
        if not marker or await find_unshared_file(session, target_id, [marker]):
            raise InvalidInput("the browser's profile directory is not on this machine")
        return directory


def list_profile_origins(user_data_dir: Path) -> set[str]:
    """Covers each profile in `user_data_dir`. Raises InvalidInput, with the cause alone, for an unreadable file."""
    origins: set[str] = set()
    try:
        for profile_dir in (user_data_dir, *filter(Path.is_dir, user_data_dir.iterdir())):
            matches = map(_FIRST_PARTY_STORAGE_KEY.fullmatch, _list_local_storage_keys(profile_dir))
            origins.update(match[1] for match in matches if match)
            origins.update(_list_indexed_db_origins(profile_dir))
    except (OSError, ValueError, sqlite3.Error) as error:
        raise InvalidInput(f"the profile's files cannot be read ({error})") from error
    return origins


def _list_local_storage_keys(profile_dir: Path) -> Iterator[str]:
    """Chromium keeps local storage in LevelDB, or in SQLite where its DomStorageSqlite feature is on."""
    if (leveldb_dir := profile_dir / "Local Storage" / "leveldb").is_dir():
        for key in list_keys(leveldb_dir, _METADATA_PREFIX):
            yield key.removeprefix(_METADATA_PREFIX).decode(errors="replace")
    if (profile_dir / "LocalStorage").is_file():
        with tempfile.TemporaryDirectory() as copy_dir:  # The browser holds an exclusive lock on the original.
            for path in profile_dir.glob("LocalStorage*"):
                with suppress(FileNotFoundError):
                    shutil.copy(path, copy_dir)
            with closing(sqlite3.connect(Path(copy_dir, "LocalStorage"))) as database:
                if database.execute("SELECT 1 FROM sqlite_master").fetchone():
                    yield from (row[0] for row in database.execute("SELECT CAST(storage_key AS TEXT) FROM maps"))


def _list_indexed_db_origins(profile_dir: Path) -> Iterator[str]:
    """A directory is named scheme_host_port, with 0 for the default port and "_" for the colons of an IPv6 host."""
    for path in profile_dir.glob("IndexedDB/*"):
        if match := _INDEXED_DB_DIRECTORY.fullmatch(path.name):
            host = match["host"].replace("_", ":") if match["host"].startswith("[") else match["host"]
            yield f"{match['scheme']}://{host}:{match['port']}".removesuffix(":0")


async def _read_command_line_path(root: Session) -> Path | None:
    with suppress(ProtocolError):
        switch = _USER_DATA_DIR_SWITCH.search((await root.send("SystemInfo.getInfo"))["commandLine"])
        if switch and Path(switch[1]).is_absolute():
            return Path(switch[1])
    return None


async def _read_version_page_path(session: Session, frame_id: str) -> Path | None:
    """The profile path on chrome://version, for a browser that was started with no absolute --user-data-dir."""
    with suppress(ProtocolError, DeadlineExceeded):
        if not (await session.send("Page.navigate", {"url": "chrome://version"})).get("errorText"):
            path, _error = await evaluate_json(session, frame_id, _READ_PROFILE_PATH, timeout=_VERSION_PAGE_TIMEOUT)
            return Path(path) if path else None
    return None
