"""The result of launching a browser, attaching to one or requesting one from a Grid."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..protocol import Connection
from ..utils.tasks import wait_uninterrupted


@dataclass(kw_only=True, eq=False)
class BrowserConnection:
    """A live CDP connection, with the resources to release when it closes."""

    connection: Connection
    kind: Literal["launched", "attached", "grid"]
    shares_disk: bool
    """Whether the browser is known to read and write this process's files. If not, that is probed for each path."""
    headless: bool
    version: str
    """The product, such as "Chrome/140.0.7339.80"."""
    user_agent: str
    profile_dir: Path | None = None
    """The persistent profile in use."""
    profile_name: str | None = None
    pid: int | None = None
    notices: list[str] = field(default_factory=list)
    cleanup: AsyncExitStack = field(repr=False)
    _close_task: asyncio.Task[None] | None = field(default=None, init=False, repr=False)

    async def close(self) -> None:
        """Shut down a launched browser, delete a Grid session, or detach. Cancellation does not interrupt it."""
        self._close_task = self._close_task or asyncio.create_task(self.cleanup.aclose())
        await wait_uninterrupted(self._close_task)
