"""The contexts that a browser session has in one browser, for as long as that browser runs."""

import asyncio
from dataclasses import replace
from pathlib import Path

from cdp_engine import Browser, Context, InvalidInput, Ledger, Tab
from cdp_engine.utils.text import quote_text

from ..config import Settings, create_context_options, load_storage_state
from .profile import Profile
from .workspace import Workspace

DEFAULT_CONTEXT_NAME = "default"
"""The name of the context that holds the profile."""

MAX_ISOLATED_CONTEXT_COUNT = 20


class BrowserLease:
    def __init__(
        self, browser: Browser, profile: Profile, settings: Settings, workspace: Workspace, ledger: Ledger
    ) -> None:
        self.browser = browser
        self.contexts: dict[str, Context] = {}
        self._profile = profile
        self._settings = settings
        self._workspace = workspace
        self._ledger = ledger

    @property
    def tabs(self) -> list[Tab]:
        """Oldest first. Ids count up (t9, t10), so a shorter id is older."""
        tabs = (tab for context in self.contexts.values() for tab in context.tabs)
        return sorted(tabs, key=lambda tab: (len(tab.id), tab.id))

    def describe_lost_state(self) -> str:
        """What the client loses when this lease ends."""
        if not self._profile.is_persistent:
            return "Its tabs, cookies and storage are lost."
        if self._profile.is_attached:
            description = "Refs and tab ids from before are void; any tabs that it still has get new ids."
        else:
            description = "Its tabs are lost; the profile keeps the cookies and storage that had been saved."
        return f"{description} Isolated contexts are lost." if len(self.contexts) > 1 else description

    async def ensure_context(self, name: str) -> Context:
        if name not in self.contexts:
            if len(self.contexts) > MAX_ISOLATED_CONTEXT_COUNT:
                raise InvalidInput(
                    f"{MAX_ISOLATED_CONTEXT_COUNT} isolated contexts are open, which is the limit. Reuse one."
                )
            is_isolated = name != DEFAULT_CONTEXT_NAME or not self._profile.is_persistent
            self.contexts[name] = await self._open_context(is_isolated=is_isolated)
        return self.contexts[name]

    async def _open_context(self, *, is_isolated: bool) -> Context:
        options = replace(
            create_context_options(self._settings),
            downloads_dir=self._workspace.output_dir,
            before_download=self._workspace.admit_download,
        )
        source = self._settings.storage_state
        state = None if source is None else await asyncio.to_thread(load_storage_state, self._settings)
        open_context = self.browser.new_context if is_isolated else self.browser.profile_context
        context = await open_context(options, self._ledger)
        try:
            if state:  # A profile keeps its other logins.
                await context.set_storage_state(state, keep_existing=True)
        except BaseException as error:
            await context.close()
            if isinstance(error, InvalidInput):
                label = quote_text(str(source)) if isinstance(source, Path) else "in the config"
                raise InvalidInput(f"The storage state {label} cannot be used. {error}") from error
            raise
        return context
