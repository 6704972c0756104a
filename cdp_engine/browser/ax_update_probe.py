"""Tests whether a Chromium sends Accessibility.nodesUpdated without throttling, which CDP does not guarantee."""

import asyncio
import re

from ..page.accessibility.fetcher import AX_THROTTLE_SECONDS
from ..protocol import Json, Session

_UNTHROTTLED_MAJOR_VERSIONS = (156,)
_MUTATION_COUNT = 3


def is_known_unthrottled(product: str) -> bool:
    """Whether `product`, such as "Chrome/156.0.1.2", is a version that needs no probe."""
    version = re.search(r"/(\d+)", product)
    return version is not None and int(version[1]) in _UNTHROTTLED_MAJOR_VERSIONS


async def probe_ax_updates(session: Session) -> bool:
    """Whether each mutation of the blank, paused page of `session` is reported at once.

    A browser that throttles reports the first mutation at once, but not the next.
    """
    updates: list[Json] = []
    session.on("Accessibility.nodesUpdated", updates.append)
    session.send("Runtime.runIfWaitingForDebugger")
    await session.send("Accessibility.enable")
    await session.send("Accessibility.getRootAXNode")
    await asyncio.sleep(AX_THROTTLE_SECONDS)
    await session.send("Accessibility.getRootAXNode")
    for index in range(_MUTATION_COUNT):
        updates.clear()
        await session.send("Runtime.evaluate", {"expression": f"document.title = '{index}'"})
        await session.send("Accessibility.getRootAXNode")
        if not updates:
            return False
    return True
