"""The one polling loop, for conditions that no event announces."""

from collections.abc import Awaitable, Callable

from .condition import get_loop_time

_FIRST_DELAY = 0.016
_MAX_DELAY = 0.05


async def retry[Result](
    attempt: Callable[[], Awaitable[Result]],
    *,
    timeout: float,
    retry_on: type[Exception] | tuple[type[Exception], ...],
    sleep: Callable[[float], Awaitable[object]],
) -> Result:
    """Call `attempt` until it does not raise `retry_on`. After `timeout` seconds, its last error is raised."""
    deadline, delay = get_loop_time() + timeout, _FIRST_DELAY
    while True:
        try:
            return await attempt()
        except retry_on:
            if get_loop_time() >= deadline:
                raise
        await sleep(delay)
        delay = min(2 * delay, _MAX_DELAY)
