"""A POST's response, which is plain JSON unless a notification has to precede it."""

import json

from mcp import types
from starlette.requests import Request
from starlette.types import Message, Send

# The Python SDK's client fails on an event of over 1 MiB.
MAX_EVENT_SIZE = 1024 * 1024

_EVENT_STREAM_HEADERS = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-cache, no-transform")]


class ResponseStream:
    """The SDK chooses JSON or server-sent events for a whole server. This chooses for each request."""

    def __init__(self, request: Request, send: Send) -> None:
        self.is_event_stream = False
        self._accepts_events = "text/event-stream" in request.headers.get("accept", "")
        self._send = send
        self._has_response = False
        self._body = b""

    async def send_notification(self, notification: types.ProgressNotification) -> None:
        if self._has_response or not self._accepts_events:
            return
        if not self.is_event_stream:
            self.is_event_stream = True
            await self._send({"type": "http.response.start", "status": 200, "headers": _EVENT_STREAM_HEADERS})
        message = {"jsonrpc": "2.0", **notification.model_dump(by_alias=True, mode="json", exclude_none=True)}
        await self._send_event(json.dumps(message).encode(), more_body=True)

    async def send(self, message: Message) -> None:
        """The ASGI `send` for the SDK, whose JSON body becomes the last event if a stream has begun."""
        self._has_response = True
        if not self.is_event_stream:
            await self._send(message)
        elif message["type"] == "http.response.body":
            self._body += message.get("body", b"")
            if not message.get("more_body"):
                await self._send_event(self._body, more_body=False)

    async def _send_event(self, data: bytes, *, more_body: bool) -> None:
        event = b"event: message\ndata: " + data + b"\n\n" if data else b""
        await self._send({"type": "http.response.body", "body": event, "more_body": more_body})
