"""Builds the Fetch command that continues, fulfills or fails a paused request."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
lazy import mimetypes
lazy from http.client import responses

from ..errors import InvalidInput
from ..protocol import Json
from .origin_policy import OriginPolicy
from .routes import AbortReason, Route

_CDP_ERROR_REASONS = {
    reason.lower(): reason
    for reason in (
        "Failed", "Aborted", "AccessDenied", "AddressUnreachable", "BlockedByClient", "BlockedByResponse",
        "ConnectionAborted", "ConnectionClosed", "ConnectionFailed", "ConnectionRefused", "ConnectionReset",
        "InternetDisconnected", "NameNotResolved", "TimedOut",
    )
}  # fmt: skip
_ALLOW_ORIGIN_HEADER = "access-control-allow-origin"


class FetchCommand(NamedTuple):
    method: str
    params: Json
    """Without `requestId`."""
    response_route: Route | None = None
    """The route to pass to `resolve_response`, if the request will pause again at its response."""


class MockResponse(NamedTuple):
    route: Route
    request_headers: Mapping[str, str]

    def build_command(self) -> FetchCommand:
        """Blocks on file I/O if the route has a `body_file`."""
        route = self.route
        try:
            body = route.read_body()
        except InvalidInput as error:
            route.last_error = str(error)
            return build_fail_command("failed")
        headers = _build_cors_headers(self.request_headers, route) | _lowercase_names(route.headers)
        file_type = route.body_file and (mimetypes.guess_type(route.body_file)[0] or "application/octet-stream")
        if content_type := route.content_type or headers.get("content-type") or file_type:
            needs_charset = isinstance(route.body, str) and not route.body.isascii() and "charset" not in content_type
            headers["content-type"] = f"{content_type}; charset=utf-8" if needs_charset else content_type
        headers["content-length"] = str(len(body))
        return _build_fulfill_command(route.status or 200, headers, body)


def build_fail_command(reason: AbortReason) -> FetchCommand:
    return FetchCommand("Fetch.failRequest", {"errorReason": _CDP_ERROR_REASONS[reason]})


def resolve_request(request: Json, routes: Sequence[Route], policy: OriginPolicy) -> FetchCommand | MockResponse:
    """`routes` are those that match `request`, newest first. Each one that is applied counts a hit."""
    headers = _lowercase_names(request["headers"])
    if is_preflight(request):
        if cors_route := next((route for route in routes if route.replaces_server or route.allow_origin), None):
            return _build_preflight_command(headers, cors_route)
        routes = []
    overrides: Json = {}
    response_route = None
    for route in routes:
        route.hits += 1
        if route.abort:
            return build_fail_command(route.abort)
        if route.is_mock:
            return MockResponse(route, headers)
        if route.headers or route.remove_headers:
            headers = _override_request_headers(headers, route)
            overrides["headers"] = _to_header_entries(headers.items())
        if route.upstream or route.allow_origin or route.content_type:
            response_route = route
            overrides |= {"interceptResponse": True} | ({"url": route.upstream} if route.upstream else {})
            break
    if policy.get_block_reason(overrides.get("url") or request["url"]):
        return build_fail_command("blockedbyclient")
    return FetchCommand("Fetch.continueRequest", overrides, response_route)


def resolve_response(event: Json, route: Route | None) -> FetchCommand:
    """`event` is a Fetch.requestPaused at the response stage."""
    if not route or "responseStatusCode" not in event:
        if route:
            route.last_error = f"The request failed: {event.get('responseErrorReason', 'no response')}."
        return FetchCommand("Fetch.continueRequest", {})
    overrides = _build_cors_headers(_lowercase_names(event["request"]["headers"]), route)
    if route.content_type:
        overrides["content-type"] = route.content_type
    headers = [
        (entry["name"], entry["value"])
        for entry in event.get("responseHeaders", ())
        if entry["name"].lower() not in overrides
    ]
    status = route.status or event["responseStatusCode"]
    return FetchCommand("Fetch.continueResponse", _build_response_params(status, [*headers, *overrides.items()]))


def is_preflight(request: Json) -> bool:
    return request["method"] == "OPTIONS" and "access-control-request-method" in map(str.lower, request["headers"])


def _build_preflight_command(request_headers: Mapping[str, str], route: Route) -> FetchCommand:
    headers = {
        _ALLOW_ORIGIN_HEADER: request_headers.get("origin", "*"),
        "access-control-max-age": "0",
        **_build_cors_headers(request_headers, route),
        "access-control-allow-methods": request_headers["access-control-request-method"],
        "access-control-allow-headers": request_headers.get("access-control-request-headers", ""),
    }
    return _build_fulfill_command(204, headers, b"")


def _build_fulfill_command(status: int, headers: Mapping[str, str], body: bytes) -> FetchCommand:
    params = _build_response_params(status, headers.items()) | {"body": base64.b64encode(body).decode()}
    return FetchCommand("Fetch.fulfillRequest", params)


def _build_response_params(status: int, headers: Iterable[tuple[str, str]]) -> Json:
    return {
        "responseCode": status,
        "responsePhrase": responses.get(status, "Unknown"),
        "responseHeaders": _to_header_entries(headers),
    }


def _build_cors_headers(request_headers: Mapping[str, str], route: Route) -> dict[str, str]:
    """A response that replaces the server's allows the requesting origin, unless `route.allow_origin` is set."""
    origin = route.allow_origin or (route.replaces_server and request_headers.get("origin"))
    return {_ALLOW_ORIGIN_HEADER: origin, "access-control-allow-credentials": "true"} if origin else {}


def _override_request_headers(headers: Mapping[str, str], route: Route) -> dict[str, str]:
    # A Cookie header that is passed back to Chromium would override its cookie store.
    removed_names = {"cookie", *map(str.lower, route.remove_headers)}
    merged_headers = {**headers, **_lowercase_names(route.headers)}
    return {name: value for name, value in merged_headers.items() if name not in removed_names}


def _lowercase_names(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}


def _to_header_entries(headers: Iterable[tuple[str, str]]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in headers]
