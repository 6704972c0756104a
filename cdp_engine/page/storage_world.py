"""Evaluating storage scripts in an isolated world, which a page that replaces a storage API does not affect."""

import json
from typing import Any

from ..protocol import Session
from ..protocol.connection import DEFAULT_TIMEOUT

_WORLD_NAME = "cdp-engine-storage"


async def evaluate_json(
    session: Session, frame_id: str, expression: str, *, timeout: float = DEFAULT_TIMEOUT
) -> tuple[Any, str | None]:
    """Return the awaited value of `expression` and None, or None and a description of what it threw."""
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame_id, "worldName": _WORLD_NAME})
    # As JSON text, because CDP replaces unpaired surrogates, which compressed values contain, and limits nesting.
    source = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
    params = {"expression": source, "contextId": world["executionContextId"], "awaitPromise": True}
    reply = await session.send("Runtime.evaluate", params, timeout=timeout)
    if failure := reply.get("exceptionDetails"):
        exception = failure.get("exception", {})
        return None, exception.get("description") or exception.get("value") or failure["text"]
    return json.loads(reply["result"]["value"]), None
