"""The entry point of the launcher: options in, a connected browser out."""

from contextlib import AsyncExitStack

from ..utils.tasks import wait_uninterrupted
from .browser_connection import BrowserConnection
from .options import BrowserOptions

# Lazy, so that a launch does not pay for importing httpx and websockets.
lazy from .attach import attach_to_browser
lazy from .launch import launch_browser
lazy from .selenium_grid import connect_to_grid


async def connect_browser(options: BrowserOptions) -> BrowserConnection:
    """Attach to a browser, request one from a Grid, or launch one. A failure or a cancellation leaks nothing."""
    cleanup = AsyncExitStack()
    try:
        if options.cdp_endpoint:
            return await attach_to_browser(options, cleanup)
        if options.selenium_url:
            return await connect_to_grid(options, cleanup)
        return await launch_browser(options, cleanup)
    except BaseException:
        await wait_uninterrupted(cleanup.aclose())
        raise
