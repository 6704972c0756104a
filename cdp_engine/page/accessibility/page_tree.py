"""The snapshot tree of a whole page, with each frame's document under its owner element."""

import asyncio
from collections.abc import Coroutine, Sequence
from contextlib import suppress

from ...errors import DeadlineExceeded, ProtocolError, TargetGone
from ...protocol import Json, Session
from ...snapshot.ax_node import parse_nodes
from ...snapshot.snapshot_node import NodeKey, NodePath, SnapshotNode, find_path
from ...utils.condition import get_loop_time
from ...utils.garbage_collection import pause_gc
from ...utils.tasks import spawn_background_task
from ..frame_manager import Frame, FrameManager
from .document import Document, RefreshMode
from .options import TreeOptions

_FRAME_PING_TIMEOUT = 1.5
_MIN_PING_TIMEOUT = 0.05
_FRAME_READ_TIMEOUT = 8.0
_MAIN_FRAME_OWNER_TIMEOUT = 30.0
_MAX_FRAME_DEPTH = 16
_LARGE_TREE_NODE_COUNT = 3000
_FRAME_ERRORS = ProtocolError, TargetGone, DeadlineExceeded  # The frame navigated, was detached or timed out.


class PageTree:
    def __init__(self, frames: FrameManager, options: TreeOptions) -> None:
        self.root = SnapshotNode((0, 0), "document")
        self._frames = frames
        self.options = options
        self._documents: dict[int, Document] = {}
        self._pings: dict[Session, tuple[asyncio.Future[Json], float]] = {}  # Each with the time it was sent.

    @property
    def main(self) -> Document:
        return self.get_frame_document(self._frames.main)

    @property
    def documents(self) -> list[Document]:
        """The documents that have been accessed and are still current."""
        for serial in [serial for serial, document in self._documents.items() if not document.is_current]:
            self._documents.pop(serial).stop_prefetch()
        return list(self._documents.values())

    @property
    def injected_documents(self) -> list[Document]:
        """The responsive documents in which the injected script is ready."""
        return [document for document in self.documents if document.world.is_ready and not document.is_unresponsive]

    @property
    def is_partial(self) -> bool:
        return any(document.is_partial and not document.is_unresponsive for document in self.documents)

    def add_session_listeners(self, session: Session) -> None:
        """Forward the accessibility events of `session` to its documents."""

        def on_nodes_updated(event: Json) -> None:
            nodes = parse_nodes(event["nodes"])
            for document in self.documents:
                if document.session is session:  # The event does not identify its document.
                    for node in nodes:
                        document.ax_cache.queue_update(node)

        def on_load_complete(_event: Json) -> None:
            for document in self.documents:
                if document.session is session:
                    document.fetcher.reset_subscriptions()

        session.on("Accessibility.nodesUpdated", on_nodes_updated)
        session.on("Accessibility.loadComplete", on_load_complete)
        session.on_close(lambda _error: self._pings.pop(session, None))

    def get_document(self, serial: int) -> Document | None:
        document = self._documents.get(serial)
        return document if document and document.is_current else None

    def get_frame_document(self, frame: Frame) -> Document:
        if frame.serial not in self._documents:
            self._documents[frame.serial] = Document(frame, self.options)
        return self._documents[frame.serial]

    def get_frame_owner(self, document: Document) -> tuple[Document, int] | None:
        """Return the parent document of `document`, and the id of the frame's owner element in it."""
        parent = self._frames.get(document.frame.parent_id)
        return (self.get_frame_document(parent), document.frame.owner_id) if parent else None

    def get_content_document(self, document: Document, owner_id: int) -> Document | None:
        frames = self._frames.get_children(document.frame)
        return next((self.get_frame_document(frame) for frame in frames if frame.owner_id == owner_id), None)

    def get_child_documents(self, document: Document) -> list[Document]:
        """Return the documents of the child frames whose owner elements are in the tree and not ignored."""
        nodes = document.ax_cache.nodes
        children = self._frames.get_children(document.frame)
        return [
            self.get_frame_document(frame)
            for frame in children
            if frame.owner_id in nodes and nodes[frame.owner_id].role
        ]

    def get_unread_documents(self) -> list[Document]:
        """Return the shown documents whose content is unknown after the last refresh. See `unread_reason`."""
        documents = [self.main]
        for document in documents:  # Extended during iteration.
            if not document.is_unresponsive:
                documents += self.get_child_documents(document)
        return [document for document in documents if document.unread_reason]

    async def is_responsive(self, session: Session, timeout: float) -> bool:
        """Whether the renderer of `session` runs tasks. `timeout` counts from the ping that is still unanswered."""
        ping, sent_time = self._pings.get(session, (None, 0.0))
        if ping is None or ping.done():
            ping, sent_time = (
                session.send("Runtime.evaluate", {"expression": "0"}, timeout=float("inf")),
                get_loop_time(),
            )
            self._pings[session] = ping, sent_time
        await asyncio.wait([ping], timeout=max(sent_time + timeout - get_loop_time(), _MIN_PING_TIMEOUT))
        return ping.done()

    def invalidate_if_large(self) -> bool:
        """Call before a full relayout: on a large tree, updates for all moved text cost more than a new fetch."""
        main = self.main
        if len(main.ax_cache.nodes) < _LARGE_TREE_NODE_COUNT and not main.is_partial:
            return False
        main.session.send("Accessibility.disable")
        for document in self.documents:
            if document.session is main.session:
                document.invalidate_cache()
        return True

    def invalidate_styles(self) -> None:
        """Call after a viewport or media change, which restyles the page without a DOM mutation."""
        for document in self.documents:
            document.is_restyled = True

    async def refresh(self, mode: RefreshMode) -> None:
        """Update `root`. Raises ProtocolError if the main document is replaced during the refresh."""
        main = self.main
        await main.refresh(mode)
        await self._refresh_frames(main, mode, 1)
        self._build_root(main)

    async def fetch_remaining(self) -> None:
        main = self.main
        await self._fetch_remaining(main, 1)
        self._build_root(main)

    def get_path(self, key: NodeKey, part: int = 0) -> NodePath | None:
        """Return the path from `root` to the snapshot node of `key`, or None if it has none."""
        ancestors: set[NodeKey] = set()
        document = self.get_document(key[0])
        location = (document, key[1]) if document else None
        while location:
            document, start_id = location
            ancestors.update((document.serial, node_id) for node_id in document.ax_cache.iter_ancestors(start_id))
            location = self.get_frame_owner(document)
        return find_path(self.root, key, ancestors, part)

    async def get_visible_keys(self, document: Document | None = None) -> set[NodeKey]:
        document = document or self.main
        visible_ids = await document.get_visible_node_ids()
        keys = {(document.serial, node_id) for node_id in (*visible_ids, document.ax_cache.root_id)}
        for child in self.get_child_documents(document):
            is_readable = child.frame.owner_id in visible_ids and child.ax_cache.root_id and not child.is_unresponsive
            if is_readable and await _try_read(child.get_visible_node_ids(), _FRAME_PING_TIMEOUT):
                keys |= await self.get_visible_keys(child)
        return keys

    async def _fetch_remaining(self, document: Document, depth: int) -> None:
        if document.is_partial and not document.is_unresponsive:
            if document is self.main:
                await document.fetch_remaining()
            elif not (
                await self.is_responsive(document.session, _FRAME_PING_TIMEOUT)
                and await _try_read(document.fetch_remaining(), _FRAME_READ_TIMEOUT)
            ):
                document.is_unresponsive = True
                return
        await self._resolve_frame_owners(document)
        for child in self.get_child_documents(document):
            if not child.ax_cache.root_id:
                await self._refresh_frame(child, RefreshMode.COMPLETE, depth)
            elif not child.is_unresponsive:
                with suppress(*_FRAME_ERRORS):
                    await self._fetch_remaining(child, depth + 1)

    async def _resolve_frame_owners(self, document: Document) -> None:
        unresolved = [frame for frame in self._frames.get_children(document.frame) if not frame.owner_id]
        timeout = _MAIN_FRAME_OWNER_TIMEOUT if document is self.main else _FRAME_READ_TIMEOUT
        replies = [
            document.session.send("DOM.getFrameOwner", {"frameId": frame.id}, timeout=timeout) for frame in unresolved
        ]
        for frame, reply in zip(unresolved, replies, strict=True):
            with suppress(ProtocolError):
                frame.owner_id = (await reply)["backendNodeId"]

    async def _refresh_frames(self, document: Document, mode: RefreshMode, depth: int) -> None:
        await self._resolve_frame_owners(document)
        if children := self.get_child_documents(document):
            await asyncio.gather(*(self._refresh_frame(child, mode, depth) for child in children))
            # A frame that navigated during its read has a new document.
            replaced = [child for child in self.get_child_documents(document) if child not in children]
            await asyncio.gather(*(self._refresh_frame(child, mode, depth) for child in replaced))

    async def _refresh_frame(self, document: Document, mode: RefreshMode, depth: int) -> None:
        """Refresh a child frame. One that is unresponsive or detached is marked, and does not fail the page."""
        document.is_unresponsive = True
        document.is_too_deep = depth > _MAX_FRAME_DEPTH
        if document.frame.is_unreachable or document.is_too_deep:  # Chromium's error page is not worth a fetch.
            return
        is_out_of_process = document.session is not self.main.session
        if is_out_of_process and not await self.is_responsive(document.session, _FRAME_PING_TIMEOUT):
            return
        if await _try_read(document.refresh(mode), None if mode == RefreshMode.FULL_FETCH else _FRAME_READ_TIMEOUT):
            with suppress(*_FRAME_ERRORS):
                await self._refresh_frames(document, mode, depth + 1)
                document.is_unresponsive = False

    def _build_root(self, main: Document) -> None:
        with pause_gc():
            nodes = self._build_nodes(main)
        key = (main.serial, main.ax_cache.root_id)
        if self.root.key != key or self.root.children != nodes:
            self.root = SnapshotNode(key, "document", children=nodes)

    def _build_nodes(self, document: Document) -> Sequence[SnapshotNode]:
        if document.is_unresponsive or document.unread_reason:
            reason = document.unread_reason or "could not be loaded"
            return [SnapshotNode((document.serial, 0), "text", text=f"(this frame {reason})", part=1)]
        return document.build_nodes(
            {child.frame.owner_id: self._build_nodes(child) for child in self.get_child_documents(document)}
        )


async def _try_read(read: Coroutine[object, object, object], timeout: float | None) -> bool:
    """Whether a frame's `read` succeeded within `timeout` seconds. After a timeout it continues in the background."""
    task = spawn_background_task(read)
    await asyncio.wait([task], timeout=timeout)
    with suppress(*_FRAME_ERRORS):
        if task.done():
            task.result()
            return True
    return False
