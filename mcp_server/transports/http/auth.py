"""Decides which HTTP requests may reach the tools."""

import hmac
import re

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from ...config import Settings
from .sockets import format_url_host

MCP_PATH = "/mcp"

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


class RequestAuthorizer:
    """The Host check stops DNS rebinding. The Origin check stops web pages, including those in the server's browser."""

    def __init__(self, settings: Settings, port: int) -> None:
        own_hosts = [*_LOOPBACK_NAMES, format_url_host(settings.host)]
        extra_hosts = [host for host in settings.allowed_hosts if host != "*"]
        # The port of a Host header differs from `port` when a container or a tunnel forwards it.
        wildcard_port_hosts = [f"{host}:*" for host in own_hosts + extra_hosts if not re.search(r":\d+$", host)]
        origins = [f"http://{host}:{port}" for host in own_hosts]
        origins += [f"{scheme}://{host}" for host in extra_hosts for scheme in ("http", "https")]
        self._token = settings.token
        self._header_validator = TransportSecurityMiddleware(
            TransportSecuritySettings(
                allowed_hosts=own_hosts + extra_hosts + wildcard_port_hosts,
                allowed_origins=origins,
                validate_host="*" not in settings.allowed_hosts,
            )
        )

    async def get_rejection(self, request: Request) -> Response | None:
        if rejection := await self._header_validator.validate_request(request):
            advice = "If it is meant to reach this server, add its host to --allowed-hosts."
            return PlainTextResponse(f"{bytes(rejection.body).decode()}. {advice}", rejection.status_code)
        if not self._has_valid_token(request):
            advice = 'Send the server\'s token as "Authorization: Bearer TOKEN".'
            return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
        if request.scope["path"].rstrip("/") not in (MCP_PATH, ""):
            return PlainTextResponse(f"This server speaks streamable HTTP at {MCP_PATH}.", 404)
        return None

    def _has_valid_token(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return not self._token or (
            scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode("latin-1"), self._token.encode())
        )
