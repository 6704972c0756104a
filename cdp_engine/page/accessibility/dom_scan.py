"""The DOM scan, which adds to an `AXTreeCache` what the accessibility tree omits."""

import asyncio
from dataclasses import dataclass

from ...injected import api
from ...injected.results import MetadataReport
from ...protocol import Session
from ...snapshot.ax_node import NO_METADATA, DomMetadata
from ...snapshot.ax_tree_cache import AXTreeCache
from ..isolated_world import IsolatedWorld

_CLICK_EVENTS = frozenset({"click", "dblclick", "mousedown", "pointerdown"})
_MAX_SCANNED_NODE_COUNT = 150  # Beyond it, scanning the whole document is cheaper than resolving each node.


@dataclass(frozen=True, slots=True)
class DomScanResult:
    element_count: int
    """The number of elements that were scanned."""
    has_mutated: bool
    """Whether the DOM or its style rules have changed."""
    has_overflowed: bool
    """Whether there were too many changes to track."""
    modified_lineages: list[list[int]]
    """The elements whose attributes, children or text changed, each with its ancestors."""
    invalidated_roots: list[int]
    """The elements whose whole cached subtree is stale."""
    transient_messages: list[str]


class DomScanner:
    def __init__(self, session: Session, world: IsolatedWorld, ax_cache: AXTreeCache, test_id_attribute: str) -> None:
        self._session = session
        self._world = world
        self._ax_cache = ax_cache
        self._test_id_attribute = test_id_attribute
        self.has_auto_elements = False
        """Whether any element has `content-visibility: auto`."""

    async def scan(self, *, is_full_scan: bool, was_reported: bool) -> DomScanResult:
        """Scan what has changed since the last scan or, with `is_full_scan`, the whole document.

        `was_reported` is whether the caller has seen the page as of the last scan.
        """
        report, ids = await self._world.call(
            api.scan_dom(
                is_full_scan=is_full_scan, test_id_attribute=self._test_id_attribute, was_reported=was_reported
            )
        )
        if is_full_scan:
            for node_id in self._ax_cache.metadata.keys() - {ids[entry[0]] for entry in report["metadata"]}:
                self._ax_cache.set_metadata(node_id, NO_METADATA)
        await self.apply_report(report, ids, is_full_scan=is_full_scan)
        if targets := {ids[index] for index in report["listenerTargets"]}:
            await self._update_own_listeners(targets)
        return DomScanResult(
            element_count=report["elementCount"],
            has_mutated=report["hasMutated"],
            has_overflowed=report["hasOverflowed"],
            modified_lineages=[[ids[index] for index in lineage] for lineage in report["modifiedLineages"]],
            invalidated_roots=[ids[index] for index in report["invalidatedRoots"]],
            transient_messages=report["transientMessages"],
        )

    async def scan_nodes(self, is_new_by_id: dict[int, bool]) -> None:
        """Scan nodes whose change only the accessibility tree reported. Each maps to whether it is new in that tree."""
        if len(is_new_by_id) > _MAX_SCANNED_NODE_COUNT:
            await self.apply_report(*await self._world.call(api.scan_nodes([])))
            return
        resolved = await self._world.get_temporary_handles(list(is_new_by_id))
        handles = {node_id: handle for node_id, handle in zip(is_new_by_id, resolved, strict=True) if handle}
        if handles:
            are_new = [is_new_by_id[node_id] for node_id in handles]
            await self.apply_report(*await self._world.call(api.scan_nodes(are_new, *handles.values())))
        # The subtree of a node that is not new may have thousands of listeners, none of them new.
        await self._update_own_listeners({node_id for node_id in handles if not is_new_by_id[node_id]})

    async def find_viewport_elements(self, *, include_priority: bool) -> tuple[set[int], set[int]]:
        """The ids of the elements in the viewport and, with `include_priority`, of others that a first view needs."""
        report, ids = await self._world.call(api.find_viewport_elements(include_priority=include_priority))
        return {ids[index] for index in report["inViewport"]}, {ids[index] for index in report["priority"]}

    async def apply_report(self, report: MetadataReport, ids: list[int], *, is_full_scan: bool = False) -> None:
        self.has_auto_elements = report["hasAutoElements"]
        for index, placement, fields in report["metadata"]:
            fields |= {name: tuple(fields.get(name, ())) for name in ("states", "suppressed_states")}
            host_id, *preceding_ids = [ids[item] for item in placement] or [0]
            metadata = DomMetadata(**fields, host_id=host_id, preceding_ids=tuple(preceding_ids))
            self._ax_cache.set_metadata(ids[index], metadata)
        if roots := {ids[index] for index in report["listenerRoots"]}:

            def was_queried(node_id: int) -> bool:
                return is_full_scan or not roots.isdisjoint(self._ax_cache.iter_ancestors(node_id))

            self._ax_cache.set_click_listeners(await self._find_listener_nodes(roots, depth=-1), was_queried)

    async def _update_own_listeners(self, node_ids: set[int]) -> None:
        self._ax_cache.set_click_listeners(await self._find_listener_nodes(node_ids, depth=1), node_ids.__contains__)

    async def _find_listener_nodes(self, root_ids: set[int], *, depth: int) -> set[int]:
        """The ids of the nodes with a click listener, down to `depth` below each root. -1 means no limit."""
        return set().union(*await asyncio.gather(*(self._query_listeners(root_id, depth) for root_id in root_ids)))

    async def _query_listeners(self, root_id: int, depth: int) -> set[int]:
        """Queries the page's own world: from an isolated one, Chromium 156 can corrupt the page and crash."""
        send = self._session.send
        object_id = (await send("DOM.resolveNode", {"backendNodeId": root_id}))["object"].get("objectId")
        if not object_id:
            return set()
        reply = send("DOMDebugger.getEventListeners", {"objectId": object_id, "depth": depth, "pierce": True})
        send("Runtime.releaseObject", {"objectId": object_id})
        return {item.get("backendNodeId", 0) for item in (await reply)["listeners"] if item["type"] in _CLICK_EVENTS}
