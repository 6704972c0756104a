"""A profile in use. Its browser is started on demand, and again after it is closed or lost."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from cdp_engine import Context, InvalidInput, Ledger, Redactor, Tab, TargetGone
from cdp_engine.utils.text import to_single_line, truncate

from ..config import Settings
from .browser_lease import DEFAULT_CONTEXT_NAME, BrowserLease
from .browser_pool import BrowserPool
from .idle_timer import IdleTimer
from .preexisting_tabs import PreexistingTabs
from .profile import Profile
from .state_transfer import TransferredTab, transfer_state
from .workspace import Workspace

_HEADLESS_IDLE_TIMEOUT = 3600.0


class BrowserSession:
    """One client's or, with --shared-browser-context, that of all clients."""

    def __init__(self, settings: Settings, pool: BrowserPool, workspace: Workspace) -> None:
        self.profile = Profile.get_initial(settings, workspace)
        self.redact = Redactor(settings.secrets, settings.redact_url_params)
        self.preexisting_tabs = PreexistingTabs()
        self.idle_timer = IdleTimer(self._get_idle_timeout, self._close_idle_browser)
        self.notice_listeners: list[Callable[[str], None]] = []
        """Each receives what happens to the browser or the profile, as one redacted line."""
        self._settings = settings
        self._pool = pool
        self._workspace = workspace
        self._ledger = Ledger(self.redact)
        self._lease: BrowserLease | None = None
        self._lease_lock = asyncio.Lock()
        self._fallback_profile_name: str | None = None
        """The profile that the last browser took because the default one was in use."""

    @property
    def contexts(self) -> dict[str, Context]:
        """By name. Empty while no browser runs."""
        return self._lease.contexts if self._lease else {}

    @property
    def tabs(self) -> list[Tab]:
        """Oldest first."""
        return self._lease.tabs if self._lease else []

    @property
    def effective_profile(self) -> Profile:
        """It differs from `profile` while the browser uses a fallback profile."""
        name = self._lease.browser.profile_name if self._lease else None
        return Profile(name) if name else self.profile

    def find_context(self, tab: Tab) -> Context | None:
        """None if `tab` is of an earlier browser."""
        return next((context for context in self.contexts.values() if context is tab.context), None)

    def was_closed_individually(self, tab: Tab) -> bool:
        """Whether `tab` has closed while its browser still runs. The loss of a browser has its own notice."""
        is_running = self._lease is not None and not self._lease.browser.close_error
        return tab.is_closed and is_running and self.find_context(tab) is not None

    async def ensure_context(self, name: str = DEFAULT_CONTEXT_NAME) -> Context:
        """Start the browser and open the context, as needed."""
        async with self._lease_lock:
            await self._end_lease_if_disconnected()
            if not self._lease:
                self._reserve_profile_or_isolate()
                async with self._open_lease(self.profile) as lease:
                    self._lease = lease
                self.preexisting_tabs = PreexistingTabs(lease.tabs if self.profile.is_attached else ())
            return await self._lease.ensure_context(name)

    async def switch_profile(self, profile: Profile, *, keep_state: bool) -> list[TransferredTab]:
        """The old browser is released only when the new one is ready, so a failure loses nothing."""
        async with self._lease_lock:
            await self._end_lease_if_disconnected()
            old_lease, transferred_tabs = self._lease, []
            try:
                self._pool.reserve_profile(profile, self)
                async with self._open_lease(profile) as new_lease:
                    if old_lease and keep_state:
                        transferred_tabs = await transfer_state(old_lease, new_lease, self._emit_notice)
                self._lease, self.profile = new_lease, profile
            finally:
                self._pool.release_profiles(self, except_profile=self.profile)
            if old_lease:
                await self._release_lease(old_lease)
            return transferred_tabs

    async def close_browser(self, reason: str | None = None) -> None:
        """The next call starts it again, and its response gives `reason` if there is one."""
        async with self._lease_lock:
            await self._end_lease(reason)

    async def release(self, reason: str | None = None) -> None:
        """Like `close_browser`, but another client may then use the profile."""
        await self.close_browser(reason)
        self._pool.release_profiles(self)

    def _emit_notice(self, notice: str) -> None:
        line = to_single_line(truncate(self.redact(notice), 600))
        for listener in self.notice_listeners:
            listener(line)

    def _reserve_profile_or_isolate(self) -> None:
        try:
            self._pool.reserve_profile(self.profile, self)
        except InvalidInput as error:
            self._emit_notice(f"{error} This client has an isolated one instead.")
            self.profile = Profile()

    @asynccontextmanager
    async def _open_lease(self, profile: Profile) -> AsyncIterator[BrowserLease]:
        """The lease is released only if the block fails."""
        browser = await self._pool.acquire_browser(profile)
        lease = BrowserLease(browser, profile, self._settings, self._workspace, self._ledger)
        try:
            await lease.ensure_context(DEFAULT_CONTEXT_NAME)
            yield lease
        except BaseException:
            await self._release_lease(lease)
            raise
        for notice in browser.notices:
            self._emit_notice(notice)
        is_fallback, previous_fallback = browser.profile_name != profile.name, self._fallback_profile_name
        if previous_fallback and profile == self.profile and not is_fallback:
            self._emit_notice(
                f"The default profile is free again, so this browser uses it instead of {previous_fallback}."
            )
        self._fallback_profile_name = browser.profile_name if is_fallback else None

    async def _end_lease_if_disconnected(self) -> None:
        if self._lease and (error := self._lease.browser.close_error):
            # The whole message includes the browser's stderr, which is too long for a notice.
            await self._end_lease(error.reason if isinstance(error, TargetGone) else str(error))

    async def _end_lease(self, reason: str | None) -> None:
        lease, self._lease, self.preexisting_tabs = self._lease, None, PreexistingTabs()
        self.idle_timer.restart()
        if lease:
            if reason:
                self._emit_notice(f"{reason} {lease.describe_lost_state()} No earlier call was repeated.")
            await self._release_lease(lease)

    async def _release_lease(self, lease: BrowserLease) -> None:
        await self._pool.release_browser(lease.browser, list(lease.contexts.values()))

    def _get_idle_timeout(self) -> float | None:
        if not self._lease:
            return None
        browser = self._lease.browser
        if self._settings.idle_timeout is None and browser.is_headless and browser.kind != "attached":
            return _HEADLESS_IDLE_TIMEOUT
        return self._settings.idle_timeout

    async def _close_idle_browser(self, timeout: float) -> None:
        await self.close_browser(f"The browser was given up after {timeout:g} s without a call (--idle-timeout).")
