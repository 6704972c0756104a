"""The cache of one document's accessibility tree, with the record of which nodes are missing or stale."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..utils import aria_roles
from .ax_node import NO_METADATA, AXNode, DomMetadata
from .retained_content import RetainedContent

_ROLES_NAMED_FROM_CONTENT = (
    aria_roles.INTERACTIVE | aria_roles.CELLS | {"figure", "group", "heading", "row", "table", "term", "tooltip"}
)
_MAX_SURPLUS_METADATA_COUNT = 1000
_UNREAD_ID_OFFSET = -(2**40)  # Below every id that Chromium generates.


class AXTreeCache:
    """Chromium reports changes only to *watched* nodes: those that the session has fetched as a root or a child.

    It reports nothing about a subtree while that is out of the tree, so a child that joins a parent is dropped and
    fetched again, even if it was cached. The cache does no I/O: the fetcher calls `find_unwatched_children` and
    `pop_dirty_nodes` to learn what to fetch, and passes the replies to `put`.

    A *lineage* is the id of a DOM element followed by those of its ancestors, any of which may have no node.
    """

    def __init__(self) -> None:
        self.root_id = 0
        self.is_patched = False
        """Whether the page has changed since the first fetch, or since the last `replace`."""
        self.has_lost_nodes = False
        """Whether a subtree was removed from the page while it was being fetched."""
        self.nodes: dict[int, AXNode] = {}
        self.parents: dict[int, int] = {}
        """Child id -> parent id, including the children that have not been fetched. The root's parent is 0."""
        self.metadata: dict[int, DomMetadata] = {}
        self.aria_hidden_nodes: dict[int, list[int]] = {}
        """Host id -> the `aria-hidden` elements that are shown under it."""
        self.labelled_ids: dict[int, set[int]] = {}
        """Label id -> the nodes that take their name from it."""
        self.click_listener_ids: set[int] = set()
        """The elements that have a click listener."""
        self.focused_ids: set[int] = set()
        self.changed_ids: set[int] = set()
        """The nodes that the snapshot builder must rebuild."""
        self.unscanned_nodes: dict[int, bool] = {}
        """Id of a node that the DOM scan must visit -> whether it is new to the tree."""
        self.retained = RetainedContent()
        self._watched_ids: set[int] = set()
        self._incomplete_parents: dict[int, None] = {}  # An ordered set of parents that may have an unwatched child.
        self._dirty_ids: set[int] = set()  # Nodes that may have changed without an update.
        self._pending_updates: dict[int, AXNode] = {}
        self._readded_ids: set[int] = set()  # Children that one pending update lacked and a later one has.
        self._slider_ids: set[int] = set()
        self._unstable_ids: set[int] = set()  # Parents whose children were replaced before they could be watched.

    @property
    def is_watched(self) -> bool:
        """Whether every node is cached, and Chromium would report a change to any of them."""
        return self.is_root_watched and not self.find_unwatched_children(1)

    @property
    def is_root_watched(self) -> bool:
        return self.root_id in self._watched_ids

    def replace(self, nodes: list[AXNode]) -> None:
        """Store a full tree, parents first. Unchanged nodes are not rebuilt, and watched ones stay watched."""
        updates, self._pending_updates = self._pending_updates, {}
        self.put_root(nodes[0], watched=False)
        self.put(nodes[1:], watched=False)
        self._dirty_ids = {
            node_id for node_id, node in updates.items() if self.nodes.get(node_id) != self._restore_retained(node)
        }
        self._readded_ids.clear()
        self.unscanned_nodes.clear()
        self.is_patched = self.has_lost_nodes = False

    def clear_subscriptions(self) -> None:
        """Mark the nodes as unwatched, and keep their content."""
        # Retained nodes cannot be fetched, and the DOM scan tracks their changes.
        self._watched_ids = set(self.retained.members)
        self._incomplete_parents.clear()
        self._pending_updates.clear()
        self._readded_ids.clear()
        self._unstable_ids.clear()

    def clear(self) -> None:
        self.clear_subscriptions()
        self._drop_subtree(self.root_id)
        self.retained = RetainedContent()
        self._watched_ids.clear()
        self.is_patched = False

    def put_root(self, node: AXNode, *, watched: bool = True) -> None:
        if node.id != self.root_id:
            self._drop_subtree(self.root_id)
            self.root_id = node.id
        self.parents[node.id] = 0
        self.put([node], watched=watched)

    def put(self, nodes: Iterable[AXNode], *, watched: bool = True) -> None:
        """Store fetched nodes, parents first. A node that is not the child of a cached node is skipped."""
        for node in nodes:
            if node.id not in self.parents:
                continue
            if self._pending_updates.pop(node.id, node) != node:  # Either of the two may be newer.
                self._dirty_ids.add(node.id)
            old = self.nodes.get(node.id)
            if node.id in self.retained.collapsed and (node := self._restore_retained(node)) is not old:
                self.retained.stale.add(node.id)
            if old != node:
                self.nodes[node.id] = node
                self.changed_ids.add(node.id)
                self._track_dependencies(node, old)
                (self.focused_ids.add if node.focused else self.focused_ids.discard)(node.id)
            if watched:
                self._watched_ids.add(node.id)
            if node.children or (old and old.children):
                self._link_children(node, old)

    def queue_update(self, node: AXNode) -> None:
        """Queue a node from `Accessibility.nodesUpdated` until `apply_updates`."""
        if node.id in self.retained.members:
            return
        if (earlier := self._pending_updates.get(node.id)) and earlier.children != node.children:
            self._readded_ids.update(set(node.children).difference(earlier.children))
        self.is_patched |= self.nodes.get(node.id, node) != self._restore_retained(node)
        # Also for an uncached node: the reply that contains it may not have been processed yet.
        self._pending_updates[node.id] = node

    def apply_updates(self) -> None:
        self.invalidate_subtrees(
            [node_id for node_id in self._readded_ids if self.parents.get(node_id) not in self._unstable_ids]
        )
        self._readded_ids = set()
        updates, self._pending_updates = self._pending_updates, {}
        for node in updates.values():
            old = self.nodes.get(node.id)
            if old is None or node.id in self._unstable_ids:
                continue
            if old.role in ("", "generic") and old.children == node.children:  # A listener or `display` changed.
                self.unscanned_nodes.setdefault(node.id, False)
            elif node.role == "text" and old.name != node.name and old.name.upper() == node.name.upper():
                self.unscanned_nodes.setdefault(self.parents[node.id], False)  # `text-transform` may have changed.
            self.put([node])

    def invalidate_subtrees(self, node_ids: Iterable[int]) -> None:
        """Drop the subtrees of `node_ids`, so that they are fetched again."""
        for node_id in node_ids:
            if node_id in self.retained.members:  # It can be fetched only while its content is revealed.
                self.retained.invalidate(node_id)
            elif parent := self.parents.get(node_id):
                self._drop_subtree(node_id)
                self.parents[node_id] = parent
                self.changed_ids.add(parent)
                self._incomplete_parents[parent] = None

    def invalidate_unreported_nodes(self) -> None:
        """Mark focused nodes and sliders as dirty: Chromium reports neither a blur nor a slider's scripted value."""
        self._slider_ids = {node_id for node_id in self._slider_ids if node_id in self.nodes}
        self._dirty_ids |= (self.focused_ids | self._slider_ids) - self.retained.members.keys()

    def invalidate_unstable_nodes(self) -> None:
        """Unwatch the children of unstable parents. They only counted as watched, so updates may be missing."""
        unstable, self._unstable_ids = self._unstable_ids, set()
        for parent in filter(None, map(self.nodes.get, unstable)):
            self._watched_ids.difference_update(parent.children)
            self._incomplete_parents[parent.id] = None
            self._dirty_ids.add(parent.id)

    def invalidate_ancestors(self, lineage: list[int]) -> None:
        """Mark as dirty the nearest node of the mutated `lineage[0]`, and those whose name or value depends on it."""
        self._invalidate_labelled_nodes(lineage)
        is_nearest = True
        for node in filter(None, map(self.nodes.get, lineage)):
            if is_nearest or node.editable or node.role in _ROLES_NAMED_FROM_CONTENT:
                self._dirty_ids.add(node.id)
            is_nearest = is_nearest and not node.role and node.id == lineage[0]

    def pop_changed_ids(self) -> set[int]:
        changed_ids, self.changed_ids = self.changed_ids, set()
        return changed_ids

    def pop_dirty_nodes(self) -> list[int]:
        """Return the ids of the nodes that must be fetched again, and reset the dirty set."""
        dirty_ids, self._dirty_ids = self._dirty_ids, set()
        for node_id in dirty_ids & self.retained.members.keys():
            self.retained.invalidate(node_id)
            dirty_ids.remove(node_id)
        return [node_id for node_id in dirty_ids - self._unstable_ids if node_id > 0 and node_id in self.nodes]

    def pop_unscanned_nodes(self) -> dict[int, bool]:
        """Return the elements in `unscanned_nodes`, without text and generated nodes, and reset it."""
        unscanned, self.unscanned_nodes = self.unscanned_nodes, {}
        text_ids = {node.id for node in filter(None, map(self.nodes.get, unscanned)) if node.role == "text"}
        return {node_id: is_new for node_id, is_new in unscanned.items() if node_id > 0 and node_id not in text_ids}

    def find_unwatched_children(self, limit: int, within: set[int] | None = None) -> list[tuple[AXNode, list[int]]]:
        """Return up to `limit` parents, each with its unwatched children. A parent recurs until those are `put`.

        `within` restricts the result to what a view of those elements needs.
        """
        results: list[tuple[AXNode, list[int]]] = []
        complete_ids = []
        for parent_id in self._incomplete_parents:
            if within is not None and not self._needs_children(parent_id, within):
                continue
            parent = self.nodes.get(parent_id)
            if parent and (missing := [child for child in parent.children if child not in self._watched_ids]):
                results.append((parent, missing))
                if len(results) == limit:
                    break
            else:
                complete_ids.append(parent_id)
        for parent_id in complete_ids:
            del self._incomplete_parents[parent_id]
        return results

    def has_unwatched_child(self, parent_id: int, child_ids: list[int]) -> bool:
        parent = self.nodes.get(parent_id)
        return bool(parent and (set(child_ids) - self._watched_ids).intersection(parent.children))

    def put_unstable(self, nodes: list[AXNode]) -> None:
        """Store a parent and its children from one reply. They stay current until `invalidate_unstable_nodes`."""
        self.put(nodes)
        self._unstable_ids.update(node.id for node in nodes if node is nodes[0] or node.children)

    def drop_missing_children(self, parent: AXNode, children: list[int]) -> None:
        """Drop the `children` that a fetch did not return. `parent` has changed, so an update will follow."""
        if missing_ids := {child for child in children if child not in self._watched_ids}:
            if cached := self.nodes.get(parent.id):
                # Cached children keep their content until the parent is fetched again.
                self._watched_ids.update(missing_ids & self.nodes.keys())
                kept_children = tuple(
                    child for child in cached.children if child not in missing_ids or child in self.nodes
                )
                self.put([replace(cached, children=kept_children)])
                self._unstable_ids.add(parent.id)
                self.has_lost_nodes = True
            self._dirty_ids.add(parent.id)

    def get_content_dependents(self, lineage: list[int]) -> list[int]:
        """The nodes whose children or name can depend on the content of the element `lineage[0]`."""
        nodes = list(filter(None, map(self.nodes.get, lineage)))
        named = [node.id for node in nodes[1:] if node.editable or node.role in _ROLES_NAMED_FROM_CONTENT]
        labelled = [node_id for label in lineage for node_id in self.labelled_ids.get(label, ())]
        return [node.id for node in nodes[:1]] + named + labelled

    def invalidate_content(self, lineage: list[int]) -> None:
        """Fetch the content of the element `lineage[0]` again, and whatever depends on it."""
        self._dirty_ids.update(self.get_content_dependents(lineage))
        self.invalidate_subtrees(lineage[:1])

    def has_external_label(self, node_id: int) -> bool:
        return node_id in self.nodes and any(label != node_id for label in self.nodes[node_id].name_source_ids)

    def retain_skipped_content(self, lineages: list[list[int]], collapsed: dict[int, AXNode]) -> None:
        """Keep the revealed content of each `lineage[0]`. `collapsed` has its dependents once it is skipped again."""
        retained = self.retained
        collapsed = {node_id: node for node_id, node in collapsed.items() if node_id in self.nodes}
        for lineage in lineages:
            if anchor := next((node_id for node_id in lineage if node_id in collapsed), 0):
                retained.anchors[lineage[0]] = anchor
        anchors = set(retained.anchors.values())
        for node_id, node in collapsed.items():
            self._pending_updates.pop(node_id, None)
            if node_id in retained.members or (node_id not in anchors and node == self.nodes[node_id]):
                continue
            retained.collapsed[node_id] = node
            members = list(set(self.nodes[node_id].children).difference(node.children))
            for member in members:  # Extended during iteration.
                members += self.nodes[member].children if member in self.nodes else ()
                retained.members[member] = node_id
                self._pending_updates.pop(member, None)
                self.unscanned_nodes.pop(member, None)
            if not self.nodes.keys() >= set(members):
                retained.stale.add(node_id)
            self._watched_ids.update(members)
            self._readded_ids.difference_update(members)
            self._dirty_ids.difference_update(members)

    def mark_skipped_content_unread(self, lineage: list[int]) -> None:
        """Represent the content of `lineage[0]` by a placeholder child that is never fetched and renders as unread."""
        if node := next(filter(None, map(self.nodes.get, lineage)), None):
            retained, child = self.retained, _UNREAD_ID_OFFSET - lineage[0]
            retained.anchors[lineage[0]] = retained.members[child] = self.parents[child] = node.id
            retained.unread.add(lineage[0])
            retained.collapsed.setdefault(node.id, node)
            self.nodes[node.id] = replace(node, children=(*node.children, child))
            self._watched_ids.add(child)
            self.changed_ids.add(node.id)

    def release_skipped_content(self, current_roots: set[int], *, has_stale_root: bool) -> None:
        """Drop the retained content of every root but `current_roots`, so that it is fetched again."""
        for root, anchor in self.retained.anchors.items():
            if root != anchor and root in self.nodes and root not in self.retained.members:  # It has a node now.
                self.retained.stale.add(anchor)
        self.invalidate_subtrees(self.retained.pop_stale_boundaries(current_roots, has_stale_root=has_stale_root))

    def set_metadata(self, node_id: int, metadata: DomMetadata) -> None:
        old = self.metadata.get(node_id, NO_METADATA)
        if old == metadata:
            return
        if old.host_id and old.host_id != metadata.host_id:
            self.aria_hidden_nodes[old.host_id].remove(node_id)
        if metadata.host_id and old.host_id != metadata.host_id:
            self.aria_hidden_nodes.setdefault(metadata.host_id, []).append(node_id)
        if metadata == NO_METADATA:
            del self.metadata[node_id]
        else:
            self.metadata[node_id] = metadata
        self.changed_ids.update((node_id, old.host_id, metadata.host_id))

    def prune_metadata(self) -> None:
        """Drop the metadata of nodes that left the tree, once there are many. A node that returns is scanned again."""
        if len(self.metadata) > 2 * len(self.nodes) + _MAX_SURPLUS_METADATA_COUNT and self.is_watched:
            for node_id in [key for key, entry in self.metadata.items() if key not in self.nodes and not entry.host_id]:
                del self.metadata[node_id]

    def set_click_listeners(self, node_ids: set[int], is_in_scope: Callable[[int], bool]) -> None:
        """Record that `node_ids` have a click listener, and that no other node for which `is_in_scope` does."""
        stale = set(filter(is_in_scope, self.click_listener_ids - node_ids))
        self.changed_ids |= stale | (node_ids - self.click_listener_ids)
        self.click_listener_ids = (self.click_listener_ids - stale) | node_ids

    def iter_ancestors(self, node_id: int) -> Iterator[int]:
        """Yield `node_id`, then each ancestor. An `aria-hidden` element with no node continues at its host."""
        if node_id not in self.parents and (host := self.metadata.get(node_id, NO_METADATA).host_id):
            yield node_id
            node_id = host
        while node_id:
            yield node_id
            node_id = self.parents.get(node_id, 0)

    def group_aria_hidden_nodes(self, host: int) -> dict[int, list[int]]:
        """Group the `aria-hidden` nodes of `host`, in order, by the child that they follow, or 0 if none."""
        groups: dict[int, list[int]] = {}
        metadata = self.metadata
        hidden_ids = self.aria_hidden_nodes.get(host, ())
        for hidden_id in sorted(hidden_ids, key=lambda node_id: metadata[node_id].document_order):
            candidates = (
                node_id for earlier in metadata[hidden_id].preceding_ids for node_id in self.iter_ancestors(earlier)
            )
            sibling_id = next((node_id for node_id in candidates if self.parents.get(node_id) == host), 0)
            groups.setdefault(sibling_id, []).append(hidden_id)
        return groups

    def _restore_retained(self, node: AXNode) -> AXNode:
        """The cached node with its retained content, if `node` differs from it only by skipping that content."""
        is_retained = self.retained.collapsed.get(node.id) == node and node.id not in self.retained.stale
        return self.nodes.get(node.id, node) if is_retained else node

    def _needs_children(self, node_id: int, visible_ids: set[int]) -> bool:
        """Whether a view of the elements in `visible_ids` needs the children of `node_id`."""
        node = self.nodes.get(node_id)
        if node_id < 0 or not node or not node.children:
            return True
        if node_id in visible_ids:  # A link's name already has its text, unless CSS changes the case.
            only_child = node.children[0] if len(node.children) == 1 and node.is_named_from_content else None
            return only_child is None or only_child in visible_ids or only_child in self.metadata
        # Generated content and a select's options are on screen with their owner, though they have no visible element.
        return (node.is_generated or node.role == "popup") and self.parents[node_id] in visible_ids

    def _track_dependencies(self, node: AXNode, old: AXNode | None) -> None:
        """Index the labels of `node`, and invalidate the nodes that change with it but get no update."""
        for label in node.name_source_ids:
            if label != node.id:
                self.labelled_ids.setdefault(label, set()).add(node.id)
        if node.role == "slider":
            self._slider_ids.add(node.id)
        if not old:
            return
        self._invalidate_labelled_nodes(self.iter_ancestors(node.id))
        if node.role == "radio" and ("invalid" in old.states) != ("invalid" in node.states):  # Validity is per group.
            self._dirty_ids.update(other.id for other in self.nodes.values() if other.role == "radio")
        # Chromium sends no update for the options of a changed select, or the rows of a table whose role changed.
        has_select_changed = node.role == "combobox" and (old.value, old.states) != (node.value, node.states)
        if has_select_changed or (old.role == "table") != (node.role == "table"):
            self.invalidate_subtrees(old.children)

    def _invalidate_labelled_nodes(self, node_ids: Iterable[int]) -> None:
        for node_id in node_ids if self.labelled_ids else ():
            self._dirty_ids.update(self.labelled_ids.get(node_id, ()))

    def _link_children(self, node: AXNode, old: AXNode | None) -> None:
        """Drop the children that `node` lost, and adopt its new ones."""
        parents = self.parents
        if old and old.children != node.children:
            for child in set(old.children).difference(node.children):
                if parents.get(child) == node.id:
                    self._drop_subtree(child)
        for child in node.children:
            previous_parent = parents.get(child)
            if previous_parent == node.id:
                continue
            if previous_parent is not None:
                self._dirty_ids.add(previous_parent)
                self.changed_ids.add(previous_parent)
                self._drop_subtree(child)
                if node.id not in self.nodes:  # `child` was an ancestor of `node`, so both were dropped.
                    return
            parents[child] = node.id
            self.changed_ids.add(node.id)
            if old:
                self.unscanned_nodes[child] = True
        if node.id in self._watched_ids and not self._watched_ids.issuperset(node.children):
            self._incomplete_parents[node.id] = None

    def _drop_subtree(self, subtree_root_id: int) -> None:
        stack = [subtree_root_id]
        while stack:
            node_id = stack.pop()
            self.parents.pop(node_id, None)
            self._watched_ids.discard(node_id)
            self.retained.invalidate(node_id)
            self.retained.members.pop(node_id, None)
            self.focused_ids.discard(node_id)
            if node := self.nodes.pop(node_id, None):
                self.changed_ids.add(node_id)
                self._dirty_ids.update(self.labelled_ids.get(node_id, ()))
                for label in [label for label in set(node.name_source_ids) if label in self.labelled_ids]:
                    self.labelled_ids[label].discard(node_id)
                    if not self.labelled_ids[label]:
                        del self.labelled_ids[label]
                stack += [child for child in node.children if self.parents.get(child) == node_id]
