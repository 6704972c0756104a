"""Polling for a condition, in place of a fixed sleep."""

import inspect
import time

import anyio

_POLL_INTERVAL = 0.02


async def wait_until(get_value, timeout=10):
    """Return the first truthy result of `get_value`, which may be async. Fail the test after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while not (value := await result if inspect.isawaitable(result := get_value()) else result):
        assert time.monotonic() < deadline, f"The condition was still {value!r} after {timeout} s."
        await anyio.sleep(_POLL_INTERVAL)
    return value


def wait_until_sync(get_value, timeout=10):
    """For a test that has no event loop."""
    return anyio.run(wait_until, get_value, timeout)
