"""A connected browser. It creates contexts, and dispatches each attached target to its context."""

from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Literal, Self

from ..errors import EngineError, InvalidInput
from ..launcher.browser_connection import BrowserConnection
from ..launcher.connect import connect_browser
from ..launcher.options import BrowserOptions
from ..network.session_state import CONTEXT_WORKER_TYPES
from ..page.context_options import ContextOptions
from ..page.context_state import Ledger
from ..protocol import Json, Session
from ..utils.tasks import spawn_background_task
from .ax_update_probe import is_known_unthrottled, probe_ax_updates
from .context import Context
from .download_manager import DownloadManager
from .target_manager import TargetManager


class Browser:
    """Get one from `Browser.open`, and use it in `async with` or `close` it."""

    def __init__(self, connection: BrowserConnection, options: BrowserOptions) -> None:
        self.connection = connection
        self.options = options
        self.root = connection.connection.root
        self.contexts: dict[str | None, Context] = {}
        """The open contexts, by browserContextId. The profile's context has the key None."""
        self._targets = TargetManager(connection, self._dispatch_target)
        self._downloads = DownloadManager(connection, self._targets)
        self._reports_tree_updates = is_known_unthrottled(connection.version)
        self._needs_ax_update_probe = not self._reports_tree_updates
        self._profile_context_id: str | None = None
        self._unclaimed_targets: dict[Session, Json] = {}
        """The TargetInfo of each tab of the profile that attached while its context was not open."""

    @classmethod
    async def open(cls, options: BrowserOptions | None = None) -> Self:
        """Launch a browser, attach to one or request one from a Selenium Grid, according to `options`."""
        options = options or BrowserOptions()
        browser = cls(await connect_browser(options), options)
        try:
            reply = await browser.root.send("Target.getBrowserContexts")
            browser._profile_context_id = reply.get("defaultBrowserContextId")
            await browser._targets.enable_auto_attach()
        except BaseException:
            await browser.close()
            raise
        return browser

    @property
    def kind(self) -> Literal["launched", "attached", "grid"]:
        return self.connection.kind

    @property
    def is_headless(self) -> bool:
        return self.connection.headless

    @property
    def notices(self) -> Sequence[str]:
        """Warnings from opening the browser, for display to the user."""
        return self.connection.notices

    @property
    def profile_name(self) -> str | None:
        """The named profile in use, which may be a fallback for the requested one."""
        return self.connection.profile_name

    @property
    def close_error(self) -> EngineError | None:
        """Why the connection ended, or None while it is open."""
        return self.root.close_error

    def on_close(self, callback: Callable[[EngineError], object]) -> None:
        """Call `callback` with `close_error` when the connection ends, whether by `close`, a crash or the user."""
        self.root.on_close(callback)

    async def new_context(self, options: ContextOptions | None = None, ledger: Ledger | None = None) -> Context:
        """Create an isolated, in-memory context. Contexts that share `ledger` never repeat a ref or a tab id."""
        reply = await self.root.send("Target.createBrowserContext", {"disposeOnDetach": True})
        return await self._create_context(reply["browserContextId"], options, ledger)

    async def profile_context(self, options: ContextOptions | None = None, ledger: Ledger | None = None) -> Context:
        """The profile's default context, with its cookies and the tabs that are already open.

        There is only one, so a later call raises InvalidInput if it gives other `options` or another `ledger`.
        """
        if context := self.contexts.get(None):
            if options not in (None, context.requested_options) or ledger not in (None, context.state.ledger):
                raise InvalidInput(
                    "The profile's context is already open with other options or another ledger, which cannot be "
                    "changed. Call profile_context() with no arguments to get it, or use new_context(options)."
                )
            return context
        context = await self._create_context(None, options, ledger)
        for session, target in list(self._unclaimed_targets.items()):
            context.add_page(session, target, is_new=False)
        self._unclaimed_targets.clear()
        await context.watch_preexisting_tabs()
        return context

    async def close(self) -> None:
        """Shut down a launched browser, end a Selenium Grid session, or detach from an attached browser."""
        await self.connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, _type: type[BaseException] | None, _error: BaseException | None, _traceback: TracebackType | None
    ) -> None:
        await self.close()

    async def _create_context(
        self, context_id: str | None, options: ContextOptions | None, ledger: Ledger | None
    ) -> Context:
        context: Context = Context(
            context_id,
            options or ContextOptions(),
            ledger or Ledger(),
            connection=self.connection,
            browser_options=self.options,
            targets=self._targets,
            downloads=self._downloads,
            reports_tree_updates=self._reports_tree_updates,
            owns_target=lambda target: self._find_context(target) is context,
            on_close=lambda: self.contexts.pop(context_id),
        )
        self.contexts[context_id] = context
        try:
            await context.initialize()
        except BaseException:
            await context.close()
            raise
        self._start_ax_update_probe()
        return context

    def _start_ax_update_probe(self) -> None:
        if self.contexts and self._needs_ax_update_probe:
            self._needs_ax_update_probe = False
            spawn_background_task(self._run_ax_update_probe(next(iter(self.contexts.values()))))

    async def _run_ax_update_probe(self, probed_context: Context) -> None:
        """Until the probe has passed, every refresh fetches the full accessibility tree."""
        try:
            async with self._targets.open_hidden_page(probed_context.scope) as page:
                self._reports_tree_updates = await probe_ax_updates(page.session)
        except EngineError:
            if probed_context not in self.contexts.values():  # It closed during the probe, which is inconclusive.
                self._needs_ax_update_probe = True
                self._start_ax_update_probe()
            return
        for context in self.contexts.values():
            context.state.reports_tree_updates = self._reports_tree_updates

    def _find_context(self, target: Json) -> Context | None:
        return self.contexts.get(None if self._is_profile_target(target) else target.get("browserContextId"))

    def _is_profile_target(self, target: Json) -> bool:
        """False in an incognito window, or another client's context. An older Chromium reports no default id."""
        context_id = target.get("browserContextId")
        if self._profile_context_id and context_id:
            return bool(context_id == self._profile_context_id)
        return not context_id or context_id not in self.contexts

    def _dispatch_target(self, session: Session, event: Json) -> None:
        target = event["targetInfo"]
        context = self._find_context(target)
        is_web_content = not target["url"].startswith(("devtools:", "chrome-extension:"))
        is_tab = is_web_content and target["type"] == "page"
        if context and is_web_content and target["type"] in CONTEXT_WORKER_TYPES and context.traffic.needs_workers:
            context.traffic.set_up_worker(session, target)
            return
        if context and is_tab:
            context.add_page(session, target, is_new=event["waitingForDebugger"])
            return
        resumed = session.send("Runtime.runIfWaitingForDebugger")
        if is_tab and self._is_profile_target(target):
            self._unclaimed_targets[session] = target
            session.on_close(lambda _error: self._unclaimed_targets.pop(session, None))
        else:  # A service worker is never shut down while attached, and never starts if detached before it resumes.
            resumed.add_done_callback(lambda _: self.root.send("Target.detachFromTarget", {"sessionId": session.id}))
