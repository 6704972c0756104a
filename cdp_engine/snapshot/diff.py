"""The difference between two snapshot trees. Subtrees that both share are skipped."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..utils import aria_roles
from .extent import UNKNOWN_COUNT
from .refs import RefMap, SnapshotNodeId, get_node_id
from .snapshot_node import (
    PERIPHERAL_LANDMARK,
    REF,
    URGENT,
    NodeKey,
    NodePath,
    SnapshotNode,
    find_enclosing_row,
    walk_paths,
)

_MIN_REPEATED_REGION_LENGTH = 120


@dataclass(frozen=True, slots=True)
class Change:
    """`path` is in the new tree, except for the last node of a removal. `reread` is a frame that was unread before."""

    kind: Literal["added", "changed", "removed", "reordered", "reread"]
    path: NodePath
    old_text: str = ""
    may_still_exist: bool = False  # A removal from a virtualized collection, which may only have scrolled.


def diff_trees(old_root: SnapshotNode, new_root: SnapshotNode) -> list[Change]:
    """The changes in document order. A change of focus alone does not count."""
    changes: list[Change] = []
    stack: list[Change | tuple[SnapshotNode, NodePath]] = [(old_root, (new_root,))]
    nodes_with_new_value: set[SnapshotNode] = set()
    virtualized_nodes: set[SnapshotNode] = set()
    while stack:
        item = stack.pop()
        if isinstance(item, Change):
            may_still_exist = item.kind == "removed" and _is_in_collection(item.path, virtualized_nodes)
            changes.append(replace(item, may_still_exist=True) if may_still_exist else item)
            continue
        old, path = item
        new = path[-1]
        if old.unread_document and new.children and new.children[0].key[0] == old.unread_document:
            changes.append(Change("reread", path))
            continue
        if old.text != new.text:
            nodes_with_new_value.add(new)
        if new.extents and not _has_shrunk(old, new):
            virtualized_nodes.add(new)
        is_implied_by_value = (
            new.role == "option"
            and not new.has_ref
            and old.name == new.name
            and not nodes_with_new_value.isdisjoint(path)
        )
        if _get_compared_fields(old) != _get_compared_fields(new) and not (
            is_implied_by_value and _differ_only_in_selection(old, new)
        ):
            changes.append(Change("changed", path, old.text))
        if not (old.children and old.children[0].key[0] == new.unread_document):  # Unknown content is not removed.
            stack += reversed(list(_compare_children(old.children, path)))
    added = (node for change in changes if change.kind == "added" for node in change.path[-1].walk())
    moved_ids = {get_node_id(node) for node in added if node.role != "text"}  # A text run's id may be reused.
    return [change for change in changes if change.kind != "removed" or get_node_id(change.path[-1]) not in moved_ids]


def update_fingerprints(changes: Sequence[Change], refs: RefMap) -> None:
    """Update the fingerprint of each node whose name or row `changes` affect, so that its ref is not stale."""
    visited: set[SnapshotNode] = set()
    for change in changes:
        path = change.path[:-1] if change.kind == "removed" else change.path
        for end in range(2, len(path)):
            if path[end - 1].has_ref:
                refs.update_fingerprint(path[:end])
        row = next(filter(None, (find_enclosing_row(path[:end]) for end in range(1, len(path) + 1))), None)
        if row is None and change.kind in ("changed", "removed"):
            refs.update_fingerprint(path)
        elif (subtree_root := row or path[-1]) not in visited:
            visited.add(subtree_root)
            for descendant_path in walk_paths(path[: path.index(subtree_root) + 1], REF):
                if descendant_path[-1].has_ref:
                    refs.update_fingerprint(descendant_path)


def get_changed_node_ids(changes: Sequence[Change]) -> set[SnapshotNodeId]:
    return {get_node_id(node) for change in changes if change.kind != "removed" for node in change.path[-1].walk()}


def find_repeated_regions(old_root: SnapshotNode, new_root: SnapshotNode) -> set[SnapshotNode]:
    """The headers, menus and footers whose content is the same in both trees, and long enough to fold."""

    def iter_landmarks(root: SnapshotNode) -> Iterator[SnapshotNode]:
        nodes = (path[-1] for path in walk_paths((root,), PERIPHERAL_LANDMARK))
        return (node for node in nodes if node.flags & PERIPHERAL_LANDMARK and node.size >= _MIN_REPEATED_REGION_LENGTH)

    old_contents = {node.content for node in iter_landmarks(old_root)}
    return {
        node for node in iter_landmarks(new_root) if not node.subtree_flags & URGENT and node.content in old_contents
    }


def _get_compared_fields(node: SnapshotNode) -> tuple[object, ...]:
    return node.role, node.name, node.text, node.states, node.omitted_states, node.extents, node.hint, node.has_ref


def _has_shrunk(old: SnapshotNode, new: SnapshotNode) -> bool:
    """Whether the declared size of a collection has decreased."""
    old_totals = {extent.unit: extent.total_count for extent in old.extents}
    return any(UNKNOWN_COUNT < extent.total_count < old_totals.get(extent.unit, 0) for extent in new.extents)


def _is_in_collection(path: NodePath, collections: set[SnapshotNode]) -> bool:
    """Whether the end of `path` is an item of one of `collections`, or a cell of one with unrendered columns."""
    is_in_item = False
    for ancestor in reversed(path[:-1]) if collections else ():
        if ancestor in collections:
            return not is_in_item or any(extent.unit == "columns" for extent in ancestor.extents)
        if ancestor.role in aria_roles.CELLS:
            break
        is_in_item |= ancestor.role in aria_roles.ROWS
    return False


def _differ_only_in_selection(old: SnapshotNode, new: SnapshotNode) -> bool:
    return set(old.states) ^ set(new.states) == {"selected"}


def _compare_children(old: Sequence[SnapshotNode], path: NodePath) -> Iterator[Change | tuple[SnapshotNode, NodePath]]:
    new = path[-1].children
    start, min_length = 0, min(len(old), len(new))
    while start < min_length and old[start] is new[start]:
        start += 1
    end = 0
    while end < min_length - start and old[-1 - end] is new[-1 - end]:
        end += 1
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    old_by_new = _match_nodes(old, new)
    old_indexes = {node: index for index, node in enumerate(old)}
    order = [old_indexes[old_by_new[node]] for node in new if node in old_by_new]
    matched = set(old_by_new.values())
    # A recreated node is reported as added, for its new refs. Reporting its removal too would be noise.
    recreated_counts = Counter(
        (node.role, node.content) for node in new if node not in old_by_new and node.role != "text"
    )
    for node in old:
        if node not in matched:
            recreated_counts[node.role, node.content] -= 1
            if recreated_counts[node.role, node.content] < 0:
                yield Change("removed", (*path, node))
    if order != sorted(order):
        yield Change("reordered", path)
        return
    for node in new:
        if (old_node := old_by_new.get(node)) is None:
            yield Change("added", (*path, node))
        elif old_node is not node:
            yield old_node, (*path, node)


def _match_nodes(old: Sequence[SnapshotNode], new: Sequence[SnapshotNode]) -> dict[SnapshotNode, SnapshotNode]:
    """Map each new node to an old one: the same object, else one with equal content, else the same DOM node."""
    shared = set(old).intersection(new)
    old_by_new = {node: node for node in shared}
    retained_keys = {node.key for node in old if node.has_ref}.intersection(node.key for node in new if node.has_ref)
    anchors = _get_text_anchors(old, retained_keys) | _get_text_anchors(new, retained_keys)
    for get_key in (_get_content_key, _get_identity_key):
        matched = set(old_by_new.values())
        candidates: defaultdict[object, deque[SnapshotNode]] = defaultdict(deque)
        for node in old:
            if node not in matched:
                candidates[get_key(node), anchors.get(node)].append(node)
        for node in new:
            if node not in old_by_new and (queue := candidates.get((get_key(node), anchors.get(node)))):
                old_by_new[node] = queue.popleft()
    return old_by_new


def _get_text_anchors(nodes: Sequence[SnapshotNode], retained_keys: set[NodeKey]) -> dict[SnapshotNode, NodeKey | None]:
    """The ref that precedes each text run. Matching an equal run elsewhere would report a false reordering."""
    anchors: dict[SnapshotNode, NodeKey | None] = {}
    last_key = None
    for node in nodes:
        if node.role == "text":
            anchors[node] = last_key
        elif node.key in retained_keys:
            last_key = node.key
    return anchors


def _get_identity_key(node: SnapshotNode) -> object:
    """A text run's `part` changes whenever another run is inserted before it, so it is left out."""
    return node.key if node.role == "text" else get_node_id(node)


def _get_content_key(node: SnapshotNode) -> object:
    """Nodes without refs are interchangeable if their role and content are equal."""
    return get_node_id(node) if node.subtree_flags & REF else (node.role, node.content)
