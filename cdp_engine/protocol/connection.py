"""Commands, replies and events over one transport."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from ..errors import DeadlineExceeded, EngineError, ProtocolError, TargetGone
from ..utils.redaction import Redactor
from ..utils.tasks import spawn_background_task
from . import codec
from .wire_log import WireLog

Json = dict[str, Any]
type EventHandler = Callable[[Json], object]

DEFAULT_TIMEOUT = 30.0
_SESSION_NOT_FOUND_CODE = -32001

logger = logging.getLogger(__name__)


class Transport(Protocol):
    """Carries whole messages."""

    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[str], None]) -> None:
        """Begin delivering messages. `on_close` is called with the reason when the peer disconnects."""

    def write(self, message: bytes) -> None: ...

    def close(self) -> None: ...


class _PendingCommand(NamedTuple):
    method: str
    reply: asyncio.Future[Json]
    timer: asyncio.TimerHandle


class Session:
    """The commands and events of one target.

    Handlers run synchronously, in wire order, so state that they keep is current by the time a waiter resumes.
    """

    def __init__(self, connection: Connection, session_id: str, parent: Session | None = None) -> None:
        self.connection = connection
        self.id = session_id
        self.parent = parent
        self.close_error: EngineError | None = None
        self._blocking_error: EngineError | None = None
        self._handlers: dict[str, tuple[EventHandler, ...]] = {}
        self._pending_commands: dict[int, _PendingCommand] = {}
        self._close_callbacks: list[Callable[[EngineError], object]] = []

    def send(
        self, method: str, params: Json | None = None, *, timeout: float = DEFAULT_TIMEOUT, urgent: bool = False
    ) -> asyncio.Future[Json]:
        """Write a command now and return its reply, so that several can be in flight.

        The reply may be dropped unawaited. An `urgent` command is sent even while the session is blocked.
        """
        loop = asyncio.get_running_loop()
        reply: asyncio.Future[Json] = loop.create_future()
        if error := self.close_error or (None if urgent else self._blocking_error):
            _reject(reply, error)
            return reply
        command_id = self.connection.write(self.id, method, params)
        timer = loop.call_later(timeout, self._time_out_command, command_id, timeout)
        self._pending_commands[command_id] = _PendingCommand(method, reply, timer)
        return reply

    def on(self, event: str, handler: EventHandler) -> None:
        self._handlers[event] = (*self._handlers.get(event, ()), handler)

    @contextmanager
    def listen(self, event: str, handler: EventHandler) -> Iterator[None]:
        self.on(event, handler)
        try:
            yield
        finally:
            self._handlers[event] = tuple(other for other in self._handlers.get(event, ()) if other is not handler)

    def on_close(self, callback: Callable[[EngineError], object]) -> None:
        self._close_callbacks.append(callback)

    def block(self, error: EngineError) -> None:
        """Fail pending and new commands with `error` until `unblock`, for a live target that cannot respond."""
        self._blocking_error = error
        commands, self._pending_commands = self._pending_commands, {}
        for command in commands.values():
            command.timer.cancel()
            _reject(command.reply, error)

    def unblock(self) -> None:
        self._blocking_error = None

    def close(self, error: EngineError) -> None:
        """Close this session and its descendants. Pending and later commands fail with `error`."""
        if self.close_error:
            return
        self.close_error = error
        self.block(error)
        self._handlers.clear()
        self.connection.sessions.pop(self.id, None)
        for child in [other for other in self.connection.sessions.values() if other.parent is self]:
            child.close(error)
        while self._close_callbacks:
            self._close_callbacks.pop(0)(error)

    def receive(self, message: Json) -> None:
        if "id" in message:
            self._resolve_command(message)
            return
        method, params = message["method"], message.get("params", {})
        if method == "Target.attachedToTarget":
            self.connection.sessions[params["sessionId"]] = Session(self.connection, params["sessionId"], self)
        for handler in self._handlers.get(method, ()):
            try:
                handler(params)
            except Exception:  # One failing handler must not close the connection.
                logger.exception("The handler of %s failed", method)
        if method == "Target.detachedFromTarget" and (child := self.connection.sessions.get(params["sessionId"])):
            child.close(TargetGone("The tab or frame was closed."))

    def _resolve_command(self, message: Json) -> None:
        command = self._pending_commands.pop(message["id"], None)
        if command is None:
            return
        command.timer.cancel()
        if error := message.get("error"):
            reason = ": ".join(str(error[part]) for part in ("message", "data") if part in error)
            is_detached = error.get("code") == _SESSION_NOT_FOUND_CODE
            failure = (
                TargetGone("The tab or frame was closed.") if is_detached else ProtocolError(command.method, reason)
            )
            _reject(command.reply, failure)
        elif not command.reply.done():
            command.reply.set_result(message.get("result", {}))

    def _time_out_command(self, command_id: int, timeout: float) -> None:
        command = self._pending_commands.pop(command_id)
        _reject(command.reply, DeadlineExceeded(f"The browser did not answer {command.method} in {timeout:g} s."))


def _reject(reply: asyncio.Future[Json], error: EngineError) -> None:
    if not reply.done():
        reply.set_exception(error.with_traceback(None))
        reply.exception()  # Marks it retrieved, since the sender need not await it.


class Connection:
    """Routes messages between a transport and its sessions. `root` is the browser's own session."""

    def __init__(
        self,
        transport: Transport,
        create_close_error: Callable[[str], Awaitable[TargetGone]] | None = None,
        *,
        wire_log: WireLog | None = None,
    ) -> None:
        """`create_close_error` turns the transport's close reason into the error that pending commands fail with."""
        self._transport = transport
        self._wire_log = wire_log
        self._create_close_error = create_close_error
        self._close_task: asyncio.Task[None] | None = None
        self._last_command_id = 0
        self.root = Session(self, "")
        self.sessions: dict[str, Session] = {"": self.root}
        transport.start(self._receive, self._handle_transport_close)

    def add_redactor(self, redactor: Redactor) -> None:
        """Keep the secrets that `redactor` knows, now or later, out of the wire log. It is held weakly."""
        if self._wire_log:
            self._wire_log.redactors.add(redactor)

    def write(self, session_id: str, method: str, params: Json | None) -> int:
        self._last_command_id += 1
        message: Json = {"id": self._last_command_id, "method": method, "params": params or {}}
        if session_id:
            message["sessionId"] = session_id
        self._transport.write(codec.encode(message))
        if self._wire_log:
            self._wire_log.log_message("SEND", message)
        return self._last_command_id

    def close(self) -> None:
        self.root.close(TargetGone("The browser was closed."))
        self._transport.close()
        if self._close_task:
            self._close_task.cancel()

    def _handle_transport_close(self, reason: str) -> None:
        async def close_sessions(create_close_error: Callable[[str], Awaitable[TargetGone]]) -> None:
            self.root.close(await create_close_error(reason))

        if self._create_close_error and not self.root.close_error:
            self._close_task = spawn_background_task(close_sessions(self._create_close_error))
        else:
            self.root.close(TargetGone(reason))

    def _receive(self, raw: bytes) -> None:
        try:
            message = codec.decode(raw)
        except ValueError:
            message = None
        if not isinstance(message, dict) or ("id" not in message and "method" not in message):
            logger.error("Dropped a message that is not CDP (%d bytes)", len(raw))  # A gateway may send its own.
            return
        if self._wire_log:
            self._wire_log.log_message("RECV", message)
        if "error" in message and "sessionId" not in message:
            # The error reply for a session that has just detached has no sessionId.
            for session in list(self.sessions.values()):
                session.receive(message)
        elif target := self.sessions.get(message.get("sessionId", "")):
            target.receive(message)
