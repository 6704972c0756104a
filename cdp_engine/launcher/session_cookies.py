"""Persistence of a profile's session cookies across launches."""

import asyncio
import json
import logging
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from ..errors import EngineError
from ..protocol import Session
from .options import BrowserOptions

_COOKIE_FILE = "cdp-engine-session-cookies.json"
_SAVE_TIMEOUT = 10.0

logger = logging.getLogger(__name__)


def preserve_session_cookies(user_data_dir: Path, options: BrowserOptions) -> None:
    """Mark the profile's last exit as a crash. Call it with the profile locked, before the browser starts. Blocks.

    Chromium always writes session cookies to disk, but loads them only after a crash or to restore the last session.
    --restore-last-session would also reopen the last tabs, and so repeat their requests.
    """
    switches = dict(switch.partition("=")[::2] for switch in options.args)
    path = user_data_dir / switches.get("--profile-directory", "Default") / "Preferences"
    if not path.parent.is_dir():  # A new profile.
        return
    try:
        preferences = json.loads(path.read_bytes()) if path.exists() else {}
        preferences.setdefault("profile", {})["exit_type"] = "Crashed"
        _write_json(path, preferences)
    except (OSError, ValueError, AttributeError, TypeError) as error:  # Chromium replaces a corrupt file itself.
        logger.warning("Session cookies may not be restored, because %s cannot be updated: %s", path, error)


async def restore_session_cookies(
    root: Session, user_data_dir: Path, cleanup: AsyncExitStack, *, save_on_exit: bool
) -> None:
    """Load the cookies that the last browser saved. With `save_on_exit`, save them when `cleanup` unwinds.

    This is for the headless shell, which never writes session cookies itself.
    """
    path = user_data_dir / _COOKIE_FILE
    if await asyncio.to_thread(path.exists):
        try:
            await root.send("Storage.setCookies", {"cookies": json.loads(await asyncio.to_thread(path.read_bytes))})
        except (OSError, ValueError, EngineError) as error:
            logger.warning("The session cookies in %s cannot be restored: %s", path, error)
        with suppress(OSError):
            await asyncio.to_thread(path.unlink)  # Otherwise a crash would restore cookies that were deleted since.
    if save_on_exit:
        cleanup.push_async_callback(_save_session_cookies, root, path)


async def _save_session_cookies(root: Session, path: Path) -> None:
    try:
        reply = await root.send("Storage.getCookies", timeout=_SAVE_TIMEOUT)
        if cookies := [cookie for cookie in reply["cookies"] if cookie["session"]]:
            await asyncio.to_thread(_write_json, path, cookies)
    except (OSError, EngineError) as error:
        logger.warning("The session cookies were not saved to %s: %s", path, error)


def _write_json(path: Path, value: object) -> None:
    temporary_path = path.with_name(f"{path.name}.draft")
    temporary_path.touch(0o600)
    temporary_path.write_text(json.dumps(value), encoding="ascii")
    temporary_path.replace(path)
