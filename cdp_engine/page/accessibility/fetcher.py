"""Fetches a document's accessibility nodes with the commands that make Chromium report later changes to them."""

import asyncio

from ...errors import ProtocolError
from ...protocol import Json, Session
from ...snapshot.ax_node import AXNode, parse_node, parse_nodes
from ...snapshot.ax_tree_cache import AXTreeCache
from ...utils.condition import get_loop_time
from ...utils.garbage_collection import pause_gc

AX_THROTTLE_SECONDS = 0.255
_MAX_BATCH_PARENT_COUNT = 150
_FULL_TREE_TIMEOUT = 120.0
# A request for one child costs about as much as listing this many children.
_REQUEST_COST_IN_CHILDREN = 30


class AXFetcher:
    def __init__(self, session: Session, frame_id: str, ax_cache: AXTreeCache) -> None:
        self._session = session
        self._frame_params = {"frameId": frame_id}
        self._ax_cache = ax_cache
        self._reset_count = 0  # A reply to a request that was sent before a reset watches no node.
        self._first_fetch_time: float | None = None

    @property
    def throttle_remaining(self) -> float:
        """Seconds until updates arrive without delay. Chromium throttles them after a tree's first fetch."""
        if self._first_fetch_time is None:
            return AX_THROTTLE_SECONDS
        return max(self._first_fetch_time + AX_THROTTLE_SECONDS - get_loop_time(), 0)

    def reset_subscriptions(self) -> None:
        """Chromium stops watching all of a session's nodes whenever one of its documents finishes loading."""
        self._reset_count += 1
        self._ax_cache.clear_subscriptions()

    def reset_tree(self) -> None:
        """Chromium has discarded the tree, and will throttle the updates of the next one."""
        self.reset_subscriptions()
        self._first_fetch_time = None

    async def fetch_full_tree(self) -> None:
        """Replace the cached tree with the result of `getFullAXTree`, which watches no node."""
        nodes = await self.fetch_all_nodes()
        with pause_gc():
            self._ax_cache.replace(nodes)

    async def fetch_all_nodes(self) -> list[AXNode]:
        reply = await self._session.send("Accessibility.getFullAXTree", self._frame_params, timeout=_FULL_TREE_TIMEOUT)
        self._first_fetch_time = self._first_fetch_time or get_loop_time()
        with pause_gc():
            return parse_nodes(reply.pop("nodes"))

    async def fetch_root(self) -> None:
        """Fetch and watch the root. This also flushes Chromium's pending updates."""
        reset_count = self._reset_count
        reply = await self._session.send("Accessibility.getRootAXNode", self._frame_params)
        self._first_fetch_time = self._first_fetch_time or get_loop_time()
        self._ax_cache.put_root(parse_node(reply["node"]), watched=reset_count == self._reset_count)

    async def refetch_nodes(self, node_ids: list[int]) -> None:
        """Fetch `node_ids` again, and invalidate those that have left the tree."""
        nodes = await self.fetch_nodes(node_ids)
        for node_id in node_ids:
            if node_id in nodes:
                self._ax_cache.put([nodes[node_id]], watched=False)
            else:
                self._ax_cache.invalidate_subtrees([node_id])

    async def fetch_nodes(self, node_ids: list[int]) -> dict[int, AXNode]:
        """Return the nodes by id, without those that have left the tree. They are not cached."""
        replies = [
            self._session.send("Accessibility.getPartialAXTree", {"backendNodeId": node_id, "fetchRelatives": False})
            for node_id in node_ids
        ]
        nodes = {}
        for node_id, reply in zip(node_ids, replies, strict=True):
            reply_nodes = await _parse_reply(reply)
            if reply_nodes and reply_nodes[0].id == node_id:
                nodes[node_id] = reply_nodes[0]
        return nodes

    async def fetch_unwatched_batch(self, within: set[int] | None = None) -> bool:
        """Fetch and watch one batch of unwatched nodes. Return False if there was none to request."""
        ax_cache, reset_count = self._ax_cache, self._reset_count
        batch = ax_cache.find_unwatched_children(_MAX_BATCH_PARENT_COUNT, within)
        requests = [self._request_children(parent, child_ids) for parent, child_ids in batch]
        for replies, node_limit in requests:
            for reply in replies:
                nodes = (await _parse_reply(reply))[:node_limit]
                ax_cache.put(nodes, watched=reset_count == self._reset_count)
        if reset_count == self._reset_count:
            await self._fetch_unstable(
                [parent for parent, child_ids in batch if ax_cache.has_unwatched_child(parent.id, child_ids)]
            )
        return bool(batch)

    async def _fetch_unstable(self, parents: list[AXNode]) -> None:
        """Fetch each parent with its children in one command: the page replaces them faster than a round trip."""
        ax_cache, reset_count = self._ax_cache, self._reset_count
        replies = [
            self._session.send("Accessibility.getPartialAXTree", {"backendNodeId": parent.id, "fetchRelatives": True})
            for parent in parents
        ]
        for parent, reply in zip(parents, replies, strict=True):
            nodes = {node.id: node for node in await _parse_reply(reply)}
            if reset_count != self._reset_count or parent.id not in ax_cache.nodes:
                continue
            subtree = [nodes.pop(parent.id)] if parent.id in nodes else []
            for node in subtree:  # Extended during iteration. The reply also has the ancestors.
                subtree += [nodes.pop(child) for child in node.children if child in nodes]
            if subtree:
                ax_cache.put_unstable(subtree)
            cached = ax_cache.nodes.get(parent.id, parent)
            ax_cache.drop_missing_children(cached, list(cached.children))

    def _request_children(self, parent: AXNode, child_ids: list[int]) -> tuple[list[asyncio.Future[Json]], int | None]:
        """Send the requests for `child_ids`. Return them, and how many nodes of each reply to use (None: all)."""
        send = self._session.send
        if len(child_ids) * _REQUEST_COST_IN_CHILDREN < len(parent.children) and min(child_ids) > 0:
            return [send("Accessibility.getAXNodeAndAncestors", {"backendNodeId": child}) for child in child_ids], 1
        return [send("Accessibility.getChildAXNodes", {"id": str(parent.id), **self._frame_params})], None


async def _parse_reply(reply: asyncio.Future[Json]) -> list[AXNode]:
    try:
        return parse_nodes((await reply)["nodes"])
    except ProtocolError:  # The node was removed before the request arrived.
        return []
