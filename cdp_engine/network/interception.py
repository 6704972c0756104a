"""The Fetch domain of one session. Every paused request and every authentication challenge gets a reply."""

import asyncio
from functools import partial

from ..errors import ProtocolError
from ..protocol import Json, Session
from ..utils.bounded_dict import BoundedDict
from ..utils.tasks import spawn_background_task
from .fetch_commands import (
    FetchCommand,
    MockResponse,
    build_fail_command,
    is_preflight,
    resolve_request,
    resolve_response,
)
from .http_credentials import find_http_credentials
from .options import NetworkOptions
from .resource_types import ResourceTypeTracker
from .route_table import RouteTable
from .routes import Route

_MAX_REQUEST_COUNT = 1000
_ROUTE_TYPES_BY_CDP_TYPE = {"CSPViolationReport": ("cspreport",), "Ping": ("ping", "beacon"), "Prefetch": ("other",)}
"""Any other CDP resource type matches its own name in lowercase."""


class RequestInterceptor:
    def __init__(
        self, session: Session, options: NetworkOptions, route_table: RouteTable, resource_types: ResourceTypeTracker
    ) -> None:
        self._session = session
        self._options = options
        self._route_table = route_table
        self._resource_types = resource_types
        self._response_routes: BoundedDict[Route] = BoundedDict(_MAX_REQUEST_COUNT)
        """The route that will modify each request's response, by request id."""
        self._auth_attempts: BoundedDict[None] = BoundedDict(_MAX_REQUEST_COUNT)
        session.on("Fetch.requestPaused", self._on_request_paused)
        session.on("Fetch.authRequired", self._on_auth_required)

    def _on_request_paused(self, event: Json) -> None:
        request_id, url = event["requestId"], event["request"]["url"]
        if "responseStatusCode" in event or "responseErrorReason" in event:
            route = self._response_routes.pop(request_id, None)
            self._resume_request(request_id, resolve_response(event, route), route)
        elif url.startswith("file:"):
            self._resume_request(request_id, build_fail_command("blockedbyclient"), None)
        else:
            routes = self._route_table.find_routes(url)
            if is_preflight(event["request"]):
                self._apply_routes(event, routes)
            elif event["resourceType"] == "XHR" and any(route.resource_type for route in routes):
                spawn_background_task(self._apply_routes_by_exact_type(event, routes))
            else:
                self._apply_routes(event, _filter_routes(routes, event["resourceType"]))

    async def _apply_routes_by_exact_type(self, event: Json, routes: list[Route]) -> None:
        self._apply_routes(event, _filter_routes(routes, await self._resource_types.wait_for_type(event)))

    def _apply_routes(self, event: Json, routes: list[Route]) -> None:
        request_id, newest_route = event["requestId"], next(iter(routes), None)
        resolution = resolve_request(event["request"], routes, self._options.origin_policy)
        if isinstance(resolution, FetchCommand):
            if resolution.response_route:
                self._response_routes[request_id] = resolution.response_route
            self._resume_request(request_id, resolution, newest_route)
        elif resolution.route.body_file:
            spawn_background_task(self._fulfill_from_file(request_id, resolution, newest_route))
        else:
            self._resume_request(request_id, resolution.build_command(), newest_route)

    async def _fulfill_from_file(self, request_id: str, mock: MockResponse, route: Route | None) -> None:
        self._resume_request(request_id, await asyncio.to_thread(mock.build_command), route)

    def _resume_request(self, request_id: str, command: FetchCommand, route: Route | None) -> None:
        """If Chromium rejects `command`, the error becomes the `last_error` of `route`."""
        self._send_command(request_id, command).add_done_callback(partial(self._fail_if_rejected, request_id, route))

    def _fail_if_rejected(self, request_id: str, route: Route | None, reply: asyncio.Future[Json]) -> None:
        """After a rejected command, the request would stay paused forever."""
        error = None if reply.cancelled() else reply.exception()
        if isinstance(error, ProtocolError) and "Invalid InterceptionId" not in error.reason:
            self._send_command(request_id, build_fail_command("failed"))
            if route:
                route.last_error = str(error)

    def _on_auth_required(self, event: Json) -> None:
        """The proxy and the server each get their own credentials, once: a second challenge means they were wrong."""
        request_id, challenge = event["requestId"], event["authChallenge"]
        source = challenge.get("source", "Server")
        if source == "Proxy":
            credentials = self._options.proxy_credentials
        else:
            credentials = find_http_credentials(self._options.http_credentials, challenge["origin"])
        response = {"response": "CancelAuth"}
        if credentials and (attempt := f"{source} {request_id}") not in self._auth_attempts:
            self._auth_attempts[attempt] = None
            username, password = credentials["username"], credentials["password"]
            response = {"response": "ProvideCredentials", "username": username, "password": password}
        self._send_command(request_id, FetchCommand("Fetch.continueWithAuth", {"authChallengeResponse": response}))

    def _send_command(self, request_id: str, command: FetchCommand) -> asyncio.Future[Json]:
        # Urgent, because requests continue while a dialog blocks the page.
        return self._session.send(command.method, {"requestId": request_id, **command.params}, urgent=True)


def _filter_routes(routes: list[Route], cdp_resource_type: str) -> list[Route]:
    route_types = _ROUTE_TYPES_BY_CDP_TYPE.get(cdp_resource_type, (cdp_resource_type.lower(),))
    return [route for route in routes if route.resource_type in (None, *route_types)]
