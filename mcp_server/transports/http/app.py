"""The HTTP server: each request is authorized, tracked for its client, and passed to the SDK."""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import uvicorn
from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from ...config import Settings
from ..server import CallChannel, RequestContext, create_server
from ..shutdown import open_client_registry
from .auth import MCP_PATH, RequestAuthorizer
from .connection_tracker import MAX_CLIENT_COUNT, SESSION_IDLE_TIMEOUT, ConnectionTracker
from .response_stream import MAX_EVENT_SIZE, ResponseStream
from .sockets import create_listening_sockets, format_url_host

_RESPONSE_STREAM_KEY = "cdp_engine.response_stream"


class _UvicornServer(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """The server's own signal handlers close the browsers, and do not wait for clients to disconnect."""
        return nullcontext()


class _HttpCallChannel(CallChannel):
    def __init__(self, connections: ConnectionTracker, context: RequestContext) -> None:
        super().__init__(context)
        self._connections = connections

    async def send_progress(self, notification: types.ProgressNotification) -> None:
        """On the session's event stream if one is open, so that the result remains plain JSON of any size."""
        request = self.context.request
        assert request is not None
        if self._connections.has_event_stream(request):
            await self.context.session.send_notification(notification)
            return
        stream: ResponseStream = request.scope[_RESPONSE_STREAM_KEY]
        await stream.send_notification(notification)
        self.max_result_size = MAX_EVENT_SIZE if stream.is_event_stream else None


async def serve_http(settings: Settings) -> None:
    sockets = create_listening_sockets(settings.host, settings.port or 0)
    port = sockets[0].getsockname()[1]
    authorizer = RequestAuthorizer(settings, port)
    async with open_client_registry(settings) as clients:
        connections = ConnectionTracker(clients, allows_anonymous=settings.shares_context)
        server = create_server(settings, clients, connections.require_client_id, partial(_HttpCallChannel, connections))

        async def discover(context: RequestContext, _params: object) -> types.DiscoverResult:
            """The newest revision has no sessions, so it is not offered to a client that has no id."""
            versions = (
                MODERN_PROTOCOL_VERSIONS if connections.get_client_id(context.request) else HANDSHAKE_PROTOCOL_VERSIONS
            )
            capabilities = server.get_capabilities(protocol_version=context.protocol_version)
            return types.DiscoverResult(supported_versions=list(versions), capabilities=capabilities)

        server.add_request_handler("server/discover", types.RequestParams, discover)
        # Plain JSON, since clients cap the size of an event below that of a screenshot.
        sessions = StreamableHTTPSessionManager(
            server,
            json_response=True,
            json_cancel_on_disconnect=True,
            session_idle_timeout=SESSION_IDLE_TIMEOUT,
            max_sessions=MAX_CLIENT_COUNT,
        )

        async def handle_request(scope: Scope, receive: Receive, send: Send) -> None:
            request = Request(scope, receive)
            if rejection := await authorizer.get_rejection(request):
                await rejection(scope, receive, send)
                return
            with connections.track_request(request):
                stream = scope[_RESPONSE_STREAM_KEY] = ResponseStream(request, send)
                await sessions.handle_request(scope, receive, stream.send)

        config = uvicorn.Config(
            handle_request, lifespan="off", ws="none", log_config=None, access_log=False, server_header=False
        )
        async with sessions.run():
            print(f"Listening on http://{format_url_host(settings.host)}:{port}{MCP_PATH}", file=sys.stderr, flush=True)
            await _UvicornServer(config).serve(sockets)
