"""Applies a context's origin rules, routes, headers and offline state to each of its CDP sessions."""

import asyncio
from collections.abc import Callable
from functools import partial

from ..errors import ProtocolError
from ..protocol import Json, Session
from .interception import RequestInterceptor
from .options import NetworkOptions
from .resource_types import ResourceTypeTracker
from .route_table import RouteTable
from .routes import Route
from .session_state import DEFAULT_STATE, NetworkState, SessionStateSynchronizer, build_network_state
from .worker_manager import WorkerManager

_SYNC_TIMEOUT = 2.0


class NetworkManager:
    """With nothing to enforce, it sends no command and no request is paused."""

    def __init__(
        self, root: Session, options: NetworkOptions, *, owns_target: Callable[[Json], bool], is_persistent: bool
    ) -> None:
        """`owns_target` says whether a TargetInfo is in this context, and `is_persistent` whether it is a profile's."""
        self.offline = False
        self._options = options
        self._route_table = RouteTable(options.origin_policy)
        self._workers = WorkerManager(root, options.origin_policy, owns_target=owns_target, is_persistent=is_persistent)
        self._resource_types = ResourceTypeTracker()
        self._synchronizers: dict[Session, SessionStateSynchronizer] = {}
        # A web page cannot navigate to a file: URL. A user can, and so can a chrome: page.
        self._intercepts_file_urls = options.has_browser_ui and options.file_url_block_reason is not None

    @property
    def routes(self) -> list[Route]:
        """Oldest first. The newest route that matches a request takes precedence."""
        return self._route_table.routes

    @property
    def needs_workers(self) -> bool:
        """Whether workers must stay attached. Chromium never shuts down a service worker while it is attached."""
        return self._build_state("service_worker") != DEFAULT_STATE

    def get_block_reason(self, url: str) -> str | None:
        """Why `url` may not be requested, or None if it may."""
        if url[:5].lower() == "file:":
            return self._options.file_url_block_reason
        reason = self._options.origin_policy.get_block_reason(url)
        return None if reason and self._route_table.replaces_server(url) else reason

    async def add_route(self, route: Route) -> None:
        self._route_table.add_route(route)
        await self.sync_sessions()

    async def remove_routes(self, pattern: str | None = None) -> int:
        """Remove the routes whose pattern equals `pattern`, or all if it is None. Returns the removed count."""
        removed_count = self._route_table.remove_routes(pattern)
        await self.sync_sessions()
        return removed_count

    async def set_offline(self, offline: bool) -> None:
        self.offline = offline
        await self.sync_sessions()

    def set_up_session(self, session: Session, target_type: str) -> list[asyncio.Future[Json]]:
        """For a page, a frame or a dedicated worker. Returns the replies to the commands sent."""
        return self._add_session(session, target_type).send_changes()

    def set_up_worker(self, session: Session, target: Json) -> None:
        """For a service worker or a shared worker, which is then resumed."""
        self._workers.start_worker(session, target, self._add_session(session, target["type"]))

    async def sync_sessions(self) -> None:
        """Send the current state to every session. A busy or stopped target applies it when it next runs."""
        if self.needs_workers:
            await self._workers.attach_to_running_workers()
        if replies := self._send_changes():
            completed_replies, _ = await asyncio.wait(replies, timeout=_SYNC_TIMEOUT)
            for reply in completed_replies:
                if isinstance(error := reply.exception(), ProtocolError):
                    raise error

    def _add_session(self, session: Session, target_type: str) -> SessionStateSynchronizer:
        synchronizer = SessionStateSynchronizer(session, partial(self._build_state, target_type))
        self._synchronizers[session] = synchronizer
        session.on_close(lambda _error: self._synchronizers.pop(session, None))
        RequestInterceptor(session, self._options, self._route_table, self._resource_types)
        session.on("Network.requestWillBeSent", self._on_request_will_be_sent)
        session.on("Page.frameNavigated", self._on_frame_navigated)
        return synchronizer

    def _send_changes(self) -> list[asyncio.Future[Json]]:
        return [reply for synchronizer in self._synchronizers.values() for reply in synchronizer.send_changes()]

    def _build_state(self, target_type: str) -> NetworkState:
        return build_network_state(
            target_type,
            self._options,
            has_routes=bool(self.routes),
            offline=self.offline,
            intercept_file_urls=self._intercepts_file_urls,
        )

    def _on_request_will_be_sent(self, event: Json) -> None:
        if self.routes:
            self._resource_types.add_request(event)

    def _on_frame_navigated(self, event: Json) -> None:
        if event["frame"]["url"].startswith("chrome:") and self._options.file_url_block_reason:
            self._intercepts_file_urls = True
            self._send_changes()
