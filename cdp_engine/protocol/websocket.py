"""The transport to a browser that listens on a port."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Self

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from ..errors import LaunchError
from ..utils.tasks import spawn_background_task
from .urls import is_loopback, strip_url_secrets

_CLOSE_TIMEOUT = 1.0
_KEEPALIVE_INTERVAL = 20.0


class WebSocketTransport:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._send_queue: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._tasks = [spawn_background_task(self._send_messages())]

    @classmethod
    async def connect(cls, url: str, headers: Mapping[str, str] | None = None) -> Self:
        """Has no timeout: the caller sets one."""
        is_local = is_loopback(url)
        try:
            socket = await connect(
                url,
                additional_headers=headers,
                proxy=None if is_local else True,
                compression=None if is_local else "deflate",
                # Pings keep a gateway from dropping an idle connection. A late pong is no reason to disconnect.
                ping_interval=None if is_local else _KEEPALIVE_INTERVAL,
                ping_timeout=None,
                max_size=None,
                open_timeout=None,
                close_timeout=_CLOSE_TIMEOUT,
            )
        except (OSError, ValueError, ImportError, WebSocketException) as error:
            safe_url = strip_url_secrets(url)
            raise LaunchError(f"Could not connect to {safe_url}: {str(error).replace(url, safe_url)}") from error
        return cls(socket)

    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[str], None]) -> None:
        self._tasks.append(spawn_background_task(self._receive_messages(on_message, on_close)))

    def write(self, message: bytes) -> None:
        self._send_queue.put_nowait(message)

    def close(self) -> None:
        """Send the queued messages, then close the socket."""
        self._send_queue.put_nowait(None)

    async def aclose(self) -> None:
        self.close()
        await asyncio.wait(self._tasks, timeout=_CLOSE_TIMEOUT)
        self._socket.transport.abort()

    async def _send_messages(self) -> None:
        with suppress(ConnectionClosed):  # The receiving side reports the disconnect.
            while (message := await self._send_queue.get()) is not None:
                await self._socket.send(message, text=True)  # Chromium disconnects on a binary frame.
        await self._socket.close()

    async def _receive_messages(self, on_message: Callable[[bytes], None], on_close: Callable[[str], None]) -> None:
        with suppress(ConnectionClosed):
            while True:
                on_message(await self._socket.recv(decode=False))
        self.close()
        on_close("The connection to the browser was lost.")
