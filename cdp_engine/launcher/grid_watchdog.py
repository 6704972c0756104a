"""A process that deletes a Grid session if this process is killed."""

import asyncio
import json
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from ..protocol.urls import is_loopback

# The read returns when this process exits. The URL arrives on stdin, since a command line would expose its password.
_WATCHDOG_SCRIPT = """
import json, sys
request = json.loads(sys.stdin.buffer.read())
import httpx
httpx.delete(**request)
"""


@asynccontextmanager
async def run_grid_watchdog(session_url: str, headers: Mapping[str, str]) -> AsyncIterator[None]:
    request = {"url": session_url, "headers": dict(headers), "trust_env": not is_loopback(session_url)}
    watchdog = subprocess.Popen(
        [sys.executable, "-P", "-c", _WATCHDOG_SCRIPT],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        assert watchdog.stdin
        watchdog.stdin.write(json.dumps(request).encode())
        watchdog.stdin.flush()
        yield
    finally:
        watchdog.kill()
        await asyncio.to_thread(watchdog.communicate)
