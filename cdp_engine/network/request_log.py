"""The log of the requests of a page, its frames and its dedicated workers."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from ..errors import InvalidInput, ProtocolError, TargetGone
from ..protocol import Json, Session
from ..utils.bounded_dict import BoundedDict
from ..utils.bounded_log import BoundedLog
from ..utils.text import to_single_line, truncate
from .header_masking import mask_header_value

NETWORK_ENABLE_PARAMS = {"maxTotalBufferSize": 30_000_000, "maxResourceBufferSize": 10_000_000, "maxPostDataSize": 8000}

_MAX_REQUEST_COUNT = 1000
_MAX_FAILURE_COUNT = 50
_MAX_URL_LENGTH = 4000
_MAX_HEADER_LENGTH = 8000
_DYNAMIC_RESOURCE_TYPES = frozenset({"Document", "EventSource", "Fetch", "WebSocket", "XHR"})


@dataclass(slots=True, eq=False)
class Request:
    number: int
    method: str
    url: str
    type: str
    session: Session = field(repr=False)
    id: str = ""
    has_body: bool = False
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    status: int = 0
    status_text: str = ""
    response_headers: dict[str, str] = field(default_factory=dict, repr=False)
    failure: str = ""
    finished: bool = False
    redirected: bool = False
    """Whether the next request of a redirect chain has taken over its `id`, and so the access to both bodies."""
    inline_body: bytes | None = field(default=None, repr=False)
    """The request body, if Network.requestWillBeSent included all of it."""

    @property
    def is_static(self) -> bool:
        return self.type not in _DYNAMIC_RESOURCE_TYPES

    @property
    def has_failed(self) -> bool:
        return self.status >= 400 or self.failure not in ("", "net::ERR_ABORTED")

    def describe(self, redact: Callable[[str], str]) -> str:
        if self.failure and (self.failure != "net::ERR_ABORTED" or not self.status):
            result = f"[FAILED] {self.failure}"
        else:
            result = f"[{self.status}] {self.status_text}".rstrip() if self.status else "pending"
        return to_single_line(f"{self.number}. [{self.method}] {truncate(redact(self.url), 300)} => {redact(result)}")

    def get_masked_headers(self, *, of_response: bool = False) -> dict[str, str]:
        """The request's headers, or the response's, with their credentials masked."""
        headers = self.response_headers if of_response else self.headers
        return {name: mask_header_value(name, value) for name, value in headers.items()}

    async def body(self) -> str:
        try:
            return (await self.read_body_bytes()).decode()
        except UnicodeDecodeError as error:
            raise InvalidInput(f"The body of request {self.number} is binary. Use read_body_bytes().") from error

    async def read_body_bytes(self) -> bytes:
        if not self.has_body or self.inline_body is not None:
            return self.inline_body or b""
        reply = await self._fetch_body("Network.getRequestPostData")
        data = str(reply["postData"])
        return base64.b64decode(data) if reply.get("base64Encoded") else data.encode(errors="replace")

    async def response_body(self) -> bytes:
        if self.redirected:
            return b""
        reply = await self._fetch_body("Network.getResponseBody")
        return base64.b64decode(reply["body"]) if reply["base64Encoded"] else str(reply["body"]).encode()

    async def _fetch_body(self, method: str) -> Json:
        try:
            return await self.session.send(method, {"requestId": self.id})
        except (ProtocolError, TargetGone) as error:
            cause = "it is unfinished" if not self.finished else "the browser no longer holds it"
            raise InvalidInput(f"The body of request {self.number} is not available: {cause}.") from error


class RequestLog:
    def __init__(self, on_end: Callable[[], object]) -> None:
        """`on_end` is called each time that a request finishes or fails."""
        self.log: BoundedLog[Request] = BoundedLog(_MAX_REQUEST_COUNT)
        self.failures: BoundedLog[Request] = BoundedLog(_MAX_FAILURE_COUNT)
        self.page_start = 0
        """The number of the last request before the current document's."""
        self._on_end = on_end
        self._pending_requests: BoundedDict[Request] = BoundedDict(_MAX_REQUEST_COUNT)

    def watch(self, session: Session) -> None:
        session.on("Network.requestWillBeSent", partial(self._on_request_will_be_sent, session))
        session.on("Network.responseReceived", self._on_response_received)
        session.on("Network.loadingFinished", partial(self._on_request_ended, session))
        session.on("Network.loadingFailed", partial(self._on_request_ended, session))
        session.on("Network.webSocketCreated", partial(self._on_websocket_created, session))
        session.on("Network.webSocketHandshakeResponseReceived", self._on_response_received)
        session.on("Network.webSocketClosed", partial(self._on_request_ended, session))

    def get_unfinished(self, after: int) -> list[Request]:
        return [request for request in self._pending_requests.values() if request.number > after]

    def get_redirect_chain(self, loader_id: str) -> list[Request]:
        """The request for the document with `loader_id`, followed by its redirects."""
        return [request for request in self.log.get_after(0) if request.id == loader_id]

    def _on_request_will_be_sent(self, session: Session, event: Json) -> None:
        if (redirect_response := event.get("redirectResponse")) and event["requestId"] in self._pending_requests:
            self._pending_requests[event["requestId"]].redirected = True
            self._on_response_received({"requestId": event["requestId"], "response": redirect_response})
            self._on_request_ended(session, event)
        cdp_request = event["request"]
        if not cdp_request["url"].startswith(("data:", "blob:", "chrome")):
            request = self._add_request(
                session, event["requestId"], cdp_request["method"], cdp_request["url"], event.get("type", "Other")
            )
            request.has_body, request.headers = (
                cdp_request.get("hasPostData", False),
                _truncate_headers(cdp_request["headers"]),
            )
            request.inline_body = _read_inline_body(cdp_request)

    def _on_websocket_created(self, session: Session, event: Json) -> None:
        self._add_request(session, event["requestId"], "GET", event["url"], "WebSocket")

    def _add_request(self, session: Session, request_id: str, method: str, url: str, resource_type: str) -> Request:
        request = Request(
            self.log.count + 1, method, truncate(url, _MAX_URL_LENGTH), resource_type, session, request_id
        )
        self.log.add(request)
        self._pending_requests[request_id] = request
        return request

    def _on_response_received(self, event: Json) -> None:
        if request := self._pending_requests.get(event["requestId"]):
            response = event["response"]
            request.status, request.status_text = response["status"], truncate(response["statusText"], 100)
            request.response_headers = _truncate_headers(response["headers"])
            if request.has_failed:
                self.failures.add(request)

    def _on_request_ended(self, session: Session, event: Json) -> None:
        # The request for a worker or a frame in another process starts in one session and ends in another.
        if request := self._pending_requests.pop(event["requestId"], None):
            had_failed = request.has_failed
            request.session, request.finished = session, True
            if "errorText" in event:
                request.failure = event["errorText"] or f"blocked: {event.get('blockedReason', 'other')}"
            if request.has_failed and not had_failed:
                self.failures.add(request)
            self._on_end()


def _read_inline_body(cdp_request: Json) -> bytes | None:
    """`postData` is a lossy decoding of binary data. An entry without `bytes` is a file or a blob."""
    entries = cdp_request.get("postDataEntries")
    if not entries or not all("bytes" in entry for entry in entries):
        return None
    return b"".join(base64.b64decode(entry["bytes"]) for entry in entries)


def _truncate_headers(headers: dict[str, str]) -> dict[str, str]:
    return {name: truncate(value, _MAX_HEADER_LENGTH) for name, value in headers.items()}
