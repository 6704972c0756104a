"""Playing a recording into a real connection, with no browser."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cdp_engine.page.frame_manager import FrameManager
from cdp_engine.protocol import Connection, Json, Session, codec

FIXTURES_DIRECTORY = Path(__file__).parent


class RecordedMessage(NamedTuple):
    is_sent: bool
    message: Json
    raw: bytes


class Exchange(NamedTuple):
    method: str
    params: Json
    reply: asyncio.Future[Json]


def load_recording(name: str) -> dict[str, list[RecordedMessage]]:
    """The entries that lead up to each mark. Those after the last are under "end"."""
    steps: dict[str, list[RecordedMessage]] = {}
    entries: list[RecordedMessage] = []
    for line in (FIXTURES_DIRECTORY / "traffic" / f"{name}.cdp").read_bytes().splitlines():
        kind, raw = line.split(b" ", 1)
        if kind == b"#":
            steps[raw.decode()], entries = entries, []
        else:
            entries.append(RecordedMessage(kind == b">", codec.decode(raw), raw))
    return steps | {"end": entries}


class ReplayTransport:
    """A transport that sends the recorded commands itself. `frames` tracks the recording's tab."""

    frames: FrameManager

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.written: list[Json] = []
        self._command_ids: dict[int, int] = {}
        self.connection = Connection(self)
        self.connection.root.on("Target.attachedToTarget", self._on_attached)

    def start(self, on_message: Callable[[bytes], None], on_close: Callable[[str], None]) -> None:
        self.deliver, self.disconnect = on_message, on_close

    def write(self, message: bytes) -> None:
        self.written.append(codec.decode(message))

    def close(self) -> None:
        pass

    async def play(self, entries: Iterable[RecordedMessage]) -> None:
        for is_sent, message, raw in entries:
            if is_sent:
                self._send(message)
            elif "id" in message:  # The connection assigns its own command ids.
                self.deliver(raw.replace(b"%d" % message["id"], b"%d" % self._command_ids.get(message["id"], 0), 1))
            else:
                self.deliver(raw)
            await asyncio.sleep(0)

    def get_results(self, method: str) -> dict[str, Json]:
        """The results of `method`, by the `frameId` parameter."""
        return {item.params["frameId"]: item.reply.result() for item in self.exchanges if item.method == method}

    def _send(self, message: Json) -> None:
        session = self.connection.sessions.get(message.get("sessionId", ""))
        if not session:  # In another order of events, the session has already detached.
            return
        reply = session.send(message["method"], message["params"])
        self._command_ids[message["id"]] = self.written[-1]["id"]
        self.exchanges.append(Exchange(message["method"], message["params"], reply))
        if message["method"] == "Page.getFrameTree":
            reply.add_done_callback(partial(self._add_frame_tree, session))

    def _add_frame_tree(self, session: Session, reply: asyncio.Future[Json]) -> None:
        if not reply.exception():
            self.frames.merge_frame_tree(session, reply.result()["frameTree"])

    def _on_attached(self, event: Json) -> None:
        session, target = self.connection.sessions[event["sessionId"]], event["targetInfo"]
        if target["type"] == "page":
            self.frames = FrameManager(session, target["targetId"], lambda: None)
        else:
            self.frames.attach_frame_session(session, target["targetId"], target.get("parentFrameId"))
        self.frames.watch(session)
        session.on("Target.attachedToTarget", self._on_attached)
