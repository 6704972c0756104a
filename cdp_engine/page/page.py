"""One page target: the composition root of its managers, and the state that blocks all of them."""

from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from ..errors import DialogOpen, EngineError, PageHung, TargetGone
from ..network.request_log import RequestLog
from ..protocol import Json, Session
from ..snapshot.refs import RefMap
from ..snapshot.snapshot_node import SnapshotNode
from ..utils.bounded_log import BoundedLog
from .accessibility.document import RefreshMode
from .accessibility.options import TreeOptions
from .accessibility.page_tree import PageTree
from .change_tracker import ChangeTracker
from .console import ConsoleLog
from .context_state import ContextState
from .dialogs import Dialog, DialogManager
from .downloads import Download
from .emulation import Emulation, EmulationManager
from .frame_manager import FrameManager, get_next_serial
from .navigation_waiter import NavigationWaiter
from .notices import NoticeQueue
from .session_manager import AUTO_ATTACH as AUTO_ATTACH
from .session_manager import SessionManager
from .tree_refresher import TreeRefresher

_MAX_DOWNLOAD_COUNT = 100


class Page:
    def __init__(self, session: Session, target_id: str, tab_id: str, context_state: ContextState[Page]) -> None:
        self.session = session
        self.target_id = target_id
        self.tab_id = tab_id
        self.context_state = context_state
        self.condition = context_state.condition
        self.timeouts = context_state.options.timeouts
        self.redact = context_state.ledger.redact
        self.serial = get_next_serial()
        self.opener: Page | None = None
        self.scriptable_opener: Page | None = None
        """The opener, unless this page was opened with `noopener`."""
        self.initial_url = ""
        """The URL of a pre-existing tab at attach time."""
        self.is_crashed = False
        self.has_closed_itself = False
        """Whether it is a popup that closed without `close`, while its context and browser stayed open."""
        self.closed_popup_serial = 0
        """The serial of the newest popup of this page that has closed."""
        self._is_closing = False

        self.frames = FrameManager(session, target_id, self.condition.notify_all)
        tree_options = TreeOptions(
            test_id_attribute=context_state.options.test_id_attribute,
            snapshot_format=context_state.options.snapshot_format,
            reports_updates=lambda: context_state.reports_tree_updates,
        )
        self.tree = PageTree(self.frames, tree_options)
        self.refs = RefMap(context_state.ledger.ref_numbers)
        self.change_tracker = ChangeTracker()
        self.console = ConsoleLog()
        self.network = RequestLog(self.condition.notify_all)
        self.downloads: BoundedLog[Download] = BoundedLog(_MAX_DOWNLOAD_COUNT)
        self.notices = NoticeQueue(self.redact)
        self.navigation_waiter = NavigationWaiter(
            self.frames, wait_until=self.wait_until, get_timeouts=lambda: self.timeouts, redact=self.redact
        )
        self._tree_refresher = TreeRefresher(
            self.frames.main,
            self.tree,
            self.refs,
            self.change_tracker,
            self.navigation_waiter,
            wait_until=self.wait_until,
            get_timeouts=lambda: self.timeouts,
        )
        self._emulation_manager = EmulationManager(context_state.options.emulation, context_state.user_agent)
        self._session_manager = SessionManager(
            session,
            self.frames,
            self._emulation_manager,
            context_state,
            on_session=self._watch_session,
            on_frame_session=self._watch_frame_session,
        )
        self.dialogs = DialogManager(
            session,
            self.frames,
            self.condition,
            self.redact,
            on_open=self._block_sessions,
            on_close=self._on_dialog_closed,
            reenable_page_domain=self._session_manager.reenable_page_domain,
        )
        session.on("Inspector.targetCrashed", self._on_target_crashed)
        session.on_close(self.condition.notify_all)
        session.on_close(self._notify_opener_of_close)

    @property
    def url(self) -> str:
        return self.frames.main.url or "about:blank"

    @property
    def emulation(self) -> Emulation:
        return self._emulation_manager.current

    @property
    def sessions(self) -> list[Session]:
        """The sessions that have been set up. Empty before `start_setup`."""
        return list(self._session_manager.sessions)

    @property
    def blocking_error(self) -> EngineError | None:
        """The reason that the page cannot be used now, if there is one."""
        if self.session.close_error:
            return self.session.close_error
        if self.is_crashed:
            return TargetGone("The tab crashed. Navigate to replace it.")
        if dialog := self.dialogs.current:
            return DialogOpen(f"A {dialog} blocks the page. Accept or dismiss it first.")
        for other in self.context_state.ledger.pages:
            if other.dialogs.current and self._shares_process_with(other):
                return DialogOpen(f"A dialog in tab {other.tab_id} blocks this tab too. Accept or dismiss it there.")
        return None

    def raise_if_blocked(self) -> None:
        if error := self.blocking_error:
            raise error

    def start_setup(self) -> None:
        """Send the setup commands. For a pre-existing tab, this is deferred until its first use."""
        self._session_manager.start_setup()

    async def wait_until_ready(self) -> None:
        setup = self._session_manager.start_setup()
        is_done = await self.condition.wait_for_future(setup, lambda: self.blocking_error, 2 * self.timeouts.action)
        self.raise_if_blocked()
        if not is_done:
            raise PageHung
        setup.result()

    async def wait_until(self, predicate: Callable[[], object], timeout: float) -> bool:
        """Like `Condition.wait_for`, but raise `blocking_error` as soon as there is one."""
        await self.condition.wait_for(lambda: self.blocking_error or predicate(), timeout)
        self.raise_if_blocked()
        return bool(predicate())

    async def sleep(self, seconds: float) -> None:
        await self.wait_until(lambda: False, seconds)

    async def wait_for_navigation(self) -> None:
        await self.navigation_waiter.wait_for_commit()

    async def refresh_tree(self, mode: RefreshMode = RefreshMode.COMPLETE) -> SnapshotNode:
        await self.wait_until_ready()
        return await self._tree_refresher.refresh_tree(mode)

    def invalidate_tree_if_large(self) -> bool:
        return self._tree_refresher.invalidate_if_large()

    def stop_prefetch(self) -> None:
        for document in self.tree.documents:
            document.stop_prefetch()

    async def emulate(self, emulation: Emulation) -> None:
        await self.wait_until_ready()
        await self._emulation_manager.update_sessions(emulation, self.session, self._session_manager.iframe_sessions)

    async def close(self) -> None:
        self._is_closing = True
        self.dialogs.disable_events()
        with suppress(EngineError):  # The target has already closed.
            await self.context_state.close_target(self.target_id)
            await self.condition.wait_for(lambda: self.session.close_error, self.timeouts.action)

    def _shares_process_with(self, other: Page) -> bool:
        """A popup shares its opener's process while it is blank or on the same host."""
        hosts = {urlsplit(page.url).hostname for page in (self, other)} - {None}
        return (other.scriptable_opener is self or self.scriptable_opener is other) and len(hosts) <= 1

    def _watch_session(self, session: Session) -> None:
        self.console.watch(session)
        self.network.watch(session)

    def _watch_frame_session(self, session: Session) -> None:
        self.tree.add_session_listeners(session)
        self.dialogs.watch(session)
        self.notices.watch(session)
        session.on("Page.frameNavigated", self._on_frame_navigated)

    def _on_frame_navigated(self, event: Json) -> None:
        frame = event["frame"]
        self.dialogs.discard_file_chooser(frame["id"])
        if frame["id"] == self.target_id:
            redirect_chain = self.network.get_redirect_chain(frame["loaderId"])
            self.network.page_start = redirect_chain[0].number - 1 if redirect_chain else self.network.log.count
            self.console.page_start = self.console.log.count
            if self.notices.has_cancelled_action:
                self.notices.add_cancelled_navigation(self.url)

    def _notify_opener_of_close(self, _error: EngineError) -> None:
        if self.opener:
            is_shutting_down = self.context_state.is_closing or self.session.connection.root.close_error
            self.has_closed_itself = not (self._is_closing or is_shutting_down)
            self.opener.closed_popup_serial = max(self.opener.closed_popup_serial, self.serial)
            self.opener.notices.inherit_print_notice(self.notices)

    def _on_dialog_closed(self, dialog: Dialog, is_accepted: bool) -> None:
        if dialog.type == "beforeunload" and not is_accepted:
            self.frames.abandon_navigation(self.target_id)
        if not self.is_crashed:
            self._session_manager.unblock_sessions()
        self.condition.notify_all()

    def _on_target_crashed(self, _event: Json) -> None:
        self.is_crashed = True
        self._block_sessions()

    def _block_sessions(self) -> None:
        error = self.blocking_error
        assert error
        self._session_manager.block_sessions(error)
        self.condition.notify_all()
