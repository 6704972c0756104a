"""A browser context: one set of cookies and storage, and the tabs that use it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ..errors import DeadlineExceeded, EngineError, InvalidInput, TargetGone
from ..launcher.browser_connection import BrowserConnection
from ..launcher.options import BrowserOptions
from ..network.network_manager import NetworkManager
from ..page.context_options import ContextOptions
from ..page.context_state import ContextState, Ledger
from ..page.page import Page
from ..page.permissions import to_chromium_permissions
from ..protocol import Json, Session
from .download_manager import DownloadManager
from .effective_options import build_network_options, resolve_context_options
from .preexisting_tabs import PreexistingTabGuard, is_file_url
from .storage.cookies import Cookies
from .storage.storage_state import StorageStateManager
from .tab import Tab
from .target_manager import TargetManager

MAX_TAB_COUNT = 100


class Context:
    """Get one from `Browser.new_context` or `Browser.profile_context`."""

    def __init__(
        self,
        context_id: str | None,
        options: ContextOptions,
        ledger: Ledger,
        *,
        connection: BrowserConnection,
        browser_options: BrowserOptions,
        targets: TargetManager,
        downloads: DownloadManager,
        reports_tree_updates: bool,
        owns_target: Callable[[Json], bool],
        on_close: Callable[[], object],
    ) -> None:
        self.id: str | None = context_id
        """The browserContextId, or None for the profile's context."""
        self.requested_options = options
        """As passed by the caller. `options` has the context's defaults applied."""
        self.options = options = resolve_context_options(options, connection, is_profile_context=not context_id)
        self.tabs: list[Tab] = []
        """The open tabs, oldest first."""
        self._root = connection.connection.root
        self._is_attached = connection.kind == "attached"
        self._downloads = downloads
        self._on_close = on_close
        self._is_closed = False

        self._root.connection.add_redactor(ledger.redact)
        network_options = build_network_options(options, browser_options, connection)
        for credentials in network_options.http_credentials:
            if credentials["password"]:
                ledger.redact.add_password(credentials["password"])
        self.traffic: NetworkManager = NetworkManager(
            self._root, network_options, owns_target=owns_target, is_persistent=not context_id
        )
        """The context's routes and offline mode."""
        open_hidden_page = partial(targets.open_hidden_page, self.scope)
        self._storage = StorageStateManager(connection, self.scope, open_hidden_page, lambda: self.state.pages)
        self.cookies: Cookies = self._storage.cookies
        """The context's cookie jar."""
        self._tab_guard = PreexistingTabGuard(self._root, options, on_navigated=self._storage.add_origin)
        self.state: ContextState[Page] = ContextState(
            options=options,
            ledger=ledger,
            user_agent=connection.user_agent,
            shares_disk=connection.shares_disk,
            reports_tree_updates=reports_tree_updates,
            session_setups=[self.traffic.set_up_session, self._storage.set_up_session, self._tab_guard.set_up_session],
            uses_proxy=bool(browser_options.proxy_server),
            network=self.traffic,
            close_target=targets.close_page,
        )

    @property
    def scope(self) -> Json:
        """The parameters that select this context in a browser-level CDP command."""
        return {"browserContextId": self.id} if self.id else {}

    async def new_tab(self) -> Tab:
        tab = await self._create_tab()
        try:
            await tab.page.wait_until_ready()
        except TargetGone:
            if not tab.page.is_crashed:
                raise
            await tab.close()  # Chromium gave it a spare renderer process that had just exited.
            tab = await self._create_tab()
            await tab.page.wait_until_ready()
        return tab

    async def storage_state(self) -> Json:
        """The cookies, and every origin's local storage and IndexedDB, in Playwright's format.

        If anything could not be saved, the key "omitted" has one sentence for each omission.
        """
        return await self._storage.save_state()

    async def set_storage_state(
        self, state: Json, *, keep_existing: bool = False, on_warning: Callable[[str], None] | None = None
    ) -> None:
        """Replace the cookies, local storage and IndexedDB, or add to them. A failure or cancellation is rolled back.

        `on_warning` gets a message for each part that was left unchanged. With it, a database that cannot be merged
        is not an error.
        """
        await self._storage.restore_state(state, keep_existing=keep_existing, on_warning=on_warning)

    async def close(self) -> None:
        """Dispose of the context and its tabs. The profile's context is only released, and its tabs stay open."""
        if self._is_closed:
            return
        self._is_closed = True
        self._on_close()
        self._downloads.remove_context(self.state)
        if self.id:
            self.state.is_closing = True
            for tab in self.tabs:
                tab.page.dialogs.disable_events()
            with suppress(EngineError):
                await self._root.send("Target.disposeBrowserContext", self.scope)

    # The methods below are for `Browser` and `Tab`.

    async def initialize(self) -> None:
        await self._downloads.add_context(self.state, self.scope)
        await self.traffic.sync_sessions()
        if permissions := to_chromium_permissions(self.options.permissions):
            await self._root.send("Browser.grantPermissions", {"permissions": permissions, **self.scope})

    async def watch_preexisting_tabs(self) -> None:
        """Track the URLs of an attached browser's tabs, which are not set up until their first use."""
        if self._is_attached:
            await self._tab_guard.start_discovery()

    async def activate_page(self, page: Page) -> None:
        if not self._is_attached:
            await self._root.send("Target.activateTarget", {"targetId": page.target_id})

    def add_page(self, session: Session, target: Json, *, is_new: bool) -> None:
        """Make a tab of a page target that has attached. If `is_new`, the page is paused until it has been set up."""
        if is_new and len(self.tabs) >= MAX_TAB_COUNT:
            session.send("Runtime.runIfWaitingForDebugger")
            self._root.send("Target.closeTarget", {"targetId": target["targetId"]})
            return
        if not self.options.allow_file_urls and is_file_url(target["url"]):
            session.send("Runtime.runIfWaitingForDebugger")
            return
        ledger = self.state.ledger
        page = Page(session, target["targetId"], f"t{next(ledger.tab_numbers)}", self.state)
        opener = self._find_tab(target.get("openerId", ""))
        page.opener = opener.page if opener else None
        page.scriptable_opener = page.opener if target.get("canAccessOpener") else None
        page.initial_url = target["url"]
        self._storage.add_origin(page.initial_url)
        ledger.pages.append(page)
        self.tabs.append(Tab(self, page))
        session.on_close(lambda _error: self._remove_page(page))
        if not is_new:
            self._tab_guard.add_page(page)
        if is_new or not self._is_attached:
            page.start_setup()
        page.condition.notify_all()

    async def _create_tab(self) -> Tab:
        if len(self.tabs) >= MAX_TAB_COUNT:
            raise InvalidInput(f"{MAX_TAB_COUNT} tabs are open, which is the limit. Close some first.")
        # In an attached browser, a new tab must not take the focus from the user.
        params = {"url": "about:blank", "background": self._is_attached, **self.scope}
        target_id = (await self._root.send("Target.createTarget", params))["targetId"]
        await self.state.condition.wait_for(lambda: self._find_tab(target_id), self.options.timeouts.navigation)
        if not (tab := self._find_tab(target_id)):
            raise DeadlineExceeded("The browser did not open a tab.")
        return tab

    def _find_tab(self, target_id: str) -> Tab | None:
        return next((tab for tab in self.tabs if tab.page.target_id == target_id), None)

    def _remove_page(self, page: Page) -> None:
        self.state.ledger.pages.remove(page)
        self.tabs[:] = [tab for tab in self.tabs if tab.page is not page]
        page.stop_prefetch()
