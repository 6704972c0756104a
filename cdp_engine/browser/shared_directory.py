"""Tests whether a browser that this process did not launch can save downloads in a local directory."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from ..errors import ProtocolError
from ..page.file_access import find_unshared_file
from .target_manager import HiddenPage


async def is_directory_shared(directory: Path, page: HiddenPage) -> bool:
    """Whether `page` can read a marker file in the absolute `directory`, or in its nearest existing ancestor."""
    page.session.send("Runtime.runIfWaitingForDebugger")
    token = secrets.token_hex(8)
    marker = next(filter(os.path.isdir, (directory, *directory.parents)), directory) / f".cdp-engine-probe-{token}"
    try:
        marker.write_text(token, encoding="ascii")
        return await find_unshared_file(page.session, page.target_id, [marker]) is None
    except OSError, ProtocolError:  # A hosted browser may reject DOM.setFileInputFiles.
        return False
    finally:
        with suppress(OSError):
            marker.unlink()
