"""Identifies HTTP clients, and detects when one has disconnected."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS
from starlette.requests import Request

from cdp_engine import InvalidInput
from cdp_engine.utils.tasks import spawn_background_task

from ...backend.client_registry import ClientRegistry
from ..server import RequestContext

MAX_CLIENT_COUNT = 1000
SESSION_IDLE_TIMEOUT = 1800.0

_RECONNECT_TIMEOUT = 5.0
_SESSION_PREFIX, _NAME_PREFIX, _ANONYMOUS_ID = "session ", "named ", "anonymous"


class ConnectionTracker:
    def __init__(self, clients: ClientRegistry, *, allows_anonymous: bool) -> None:
        self._clients = clients
        self._allows_anonymous = allows_anonymous
        self._open_requests: dict[str, list[Request]] = {}
        self._disconnect_timers: dict[str, asyncio.Task[None]] = {}
        """For each client that may have disconnected. Its next request cancels the timer."""

    def get_client_id(self, request: Request | None) -> str | None:
        assert request is not None
        # Only on the revisions that have sessions does the SDK check that it issued this id.
        revision = request.headers.get("mcp-protocol-version")
        if revision is None or revision in HANDSHAKE_PROTOCOL_VERSIONS:
            session = request.headers.get("mcp-session-id")
            return _SESSION_PREFIX + session if session else None
        if name := request.query_params.get("client"):
            return _NAME_PREFIX + name
        return _ANONYMOUS_ID if self._allows_anonymous else None

    def require_client_id(self, context: RequestContext) -> str:
        client_id = self.get_client_id(context.request)
        if client_id is None:
            raise InvalidInput(
                f"Revision {context.protocol_version} of MCP has no sessions, so this client cannot be told from "
                "others. Add ?client=NAME to the server's URL, with a name that no other client uses."
            )
        if client_id not in self._clients and len(self._clients) >= MAX_CLIENT_COUNT:
            raise InvalidInput(f"The server has {MAX_CLIENT_COUNT} clients, which is the limit. Try again later.")
        return client_id

    def has_event_stream(self, request: Request) -> bool:
        """Whether the client that sent `request` has its session's GET stream open."""
        return any(other.method == "GET" for other in self._open_requests.get(self.get_client_id(request) or "", ()))

    @contextmanager
    def track_request(self, request: Request) -> Iterator[None]:
        """A client counts as connected while any of its requests is open, including its event stream."""
        client_id = self.get_client_id(request)
        if client_id is None:
            yield
            return
        if timer := self._disconnect_timers.pop(client_id, None):
            timer.cancel()
        requests = self._open_requests.setdefault(client_id, [])
        requests.append(request)
        try:
            yield
        finally:
            requests.remove(request)
            if not requests:
                del self._open_requests[client_id]
            if request.method == "DELETE":
                self._clients.close_session(client_id)
            has_lost_stream = request.method == "GET"
            if (
                (has_lost_stream or not requests)
                and client_id in self._clients
                and client_id not in self._disconnect_timers
            ):
                self._disconnect_timers[client_id] = spawn_background_task(
                    self._expire_client(client_id, has_lost_stream)
                )

    async def _expire_client(self, client_id: str, has_lost_stream: bool) -> None:
        while has_lost_stream:
            await asyncio.sleep(_RECONNECT_TIMEOUT)
            # The SDK keeps a call's request open after its client has disconnected.
            if all([await request.is_disconnected() for request in tuple(self._open_requests.get(client_id, ()))]):
                reason = "This client's connection was lost, so its browser was given up."
                self._clients.suspend_session(client_id, reason)
                break
        await asyncio.sleep(SESSION_IDLE_TIMEOUT)
        del self._disconnect_timers[client_id]
        self._clients.close_session(client_id)
