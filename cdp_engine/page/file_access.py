"""Tests whether a browser sees the same files as this process. Its address proves nothing: ports get forwarded."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..injected.scripts import build_describe_files_function, build_file_input_expression
from ..protocol import Json, Session

_SAMPLE_SIZE = 4096
_MTIME_TOLERANCE_MS = 2000  # Shared file systems round timestamps, FAT to 2 s.


async def find_unshared_file(session: Session, frame_id: str, paths: Sequence[Path]) -> Path | None:
    """Return the first of the absolute `paths` that the browser cannot read, or at which it finds a different file.

    The files go to a detached input in an isolated world, which the page cannot observe.
    """
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame_id, "worldName": "file-access"})
    input_reply = await session.send(
        "Runtime.evaluate", {"expression": build_file_input_expression(), "contextId": world["executionContextId"]}
    )
    handle = {"objectId": input_reply["result"]["objectId"]}
    call = {
        "functionDeclaration": build_describe_files_function(_SAMPLE_SIZE),
        "awaitPromise": True,
        "returnByValue": True,
    }
    try:
        _, files_reply = await asyncio.gather(
            session.send("DOM.setFileInputFiles", {**handle, "files": list(map(str, paths))}),
            session.send("Runtime.callFunctionOn", {**handle, **call}),
        )
    finally:
        session.send("Runtime.releaseObject", handle)
    files = dict(enumerate(files_reply["result"].get("value") or []))
    mismatches = (path for index, path in enumerate(paths) if not _is_same_file(path, files.get(index)))
    return await asyncio.to_thread(next, mismatches, None)


def _is_same_file(path: Path, description: Json | None) -> bool:
    with suppress(OSError), path.open("rb") as file:
        status = path.stat()
        return (
            description is not None
            and description["size"] == status.st_size
            and abs(description["mtime"] - status.st_mtime * 1000) <= _MTIME_TOLERANCE_MS
            and description["sample"] == list(file.read(_SAMPLE_SIZE))
        )
    return False
