"""The server's browsers. Isolated clients have contexts in a shared one; a persistent profile needs its own."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cdp_engine import Browser, Context, InvalidInput
from cdp_engine.utils.tasks import BackgroundTasks

from ..config import Settings
from .profile import Profile


class BrowserPool:
    def __init__(self, settings: Settings) -> None:
        self._options = settings.to_browser_options()
        self._uses_selenium_grid = settings.uses_selenium_grid
        self._shared_browser: Browser | None = None
        self._shared_browser_lock = asyncio.Lock()
        self._reference_counts: Counter[Browser] = Counter()
        self._owners_by_profile: dict[Profile, object] = {}
        self._close_tasks = BackgroundTasks()

    def reserve_profile(self, profile: Profile, owner: object) -> None:
        """Keep a profile's logins from other clients, also while its browser is closed."""
        if profile.is_persistent and self._owners_by_profile.setdefault(profile, owner) is not owner:
            raise InvalidInput(f"Another client is using {profile}.")

    def release_profiles(self, owner: object, except_profile: Profile | None = None) -> None:
        for profile, current_owner in list(self._owners_by_profile.items()):
            if current_owner is owner and profile != except_profile:
                del self._owners_by_profile[profile]

    async def acquire_browser(self, profile: Profile) -> Browser:
        # A Grid exists to spread the load, so each client takes its own browser from it.
        if profile.is_persistent or self._uses_selenium_grid:
            browser = await self._open_browser(profile)
        else:
            async with self._shared_browser_lock:
                if not self._shared_browser or self._shared_browser.close_error:
                    self._shared_browser = await self._open_browser(profile)
                browser = self._shared_browser
        self._reference_counts[browser] += 1
        return browser

    async def release_browser(self, browser: Browser, contexts: Sequence[Context]) -> None:
        """Close `contexts`, and `browser` if this was its last reference. A cancellation does not interrupt that."""
        self._reference_counts[browser] -= 1
        is_last_reference = not self._reference_counts[browser]
        if is_last_reference:
            del self._reference_counts[browser]
            if browser is self._shared_browser:
                self._shared_browser = None

        async def close_resources() -> None:
            if is_last_reference:  # First, since closing the contexts of a hung browser would block.
                await browser.close()
            await asyncio.gather(*(context.close() for context in contexts))

        await asyncio.shield(self._close_tasks.spawn(close_resources()))

    async def close(self) -> None:
        await asyncio.gather(*(browser.close() for browser in self._reference_counts), self._close_tasks.join())

    async def _open_browser(self, profile: Profile) -> Browser:
        options = replace(
            self._options, profile=profile.name, profile_fallback=profile.has_fallback, user_data_dir=profile.directory
        )
        browser = await Browser.open(options)
        # A lost browser frees its profile, or its slot on the Grid, without waiting for the next call.
        browser.on_close(lambda _error: self._close_tasks.spawn(browser.close()))
        return browser
