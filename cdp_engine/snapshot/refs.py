"""Refs: short identifiers of nodes and folds. A ref is assigned when it is first rendered, and is never reused."""

import itertools
import re
from dataclasses import dataclass

from .snapshot_node import UNREAD, NodeKey, NodePath, SnapshotNode, find_enclosing_row

REF_PATTERN = re.compile(r"(?:aria-ref=)?((?:f\d+)?e\d+)")
_MAX_REF_COUNT = 200_000

type SnapshotNodeId = tuple[NodeKey, int]
"""A node's `key` and `part`."""


@dataclass(frozen=True, slots=True)
class Fold:
    """Truncated content: the children of `parent` between `after` and `before`, or its text from `offset`."""

    parent: SnapshotNodeId
    after: SnapshotNodeId | None = None
    before: SnapshotNodeId | None = None
    offset: int = 0


def get_node_id(node: SnapshotNode) -> SnapshotNodeId:
    return node.key, node.part


@dataclass
class RefCounter:
    last_number: int = 0


class RefMap:
    """The refs of one tab, and a fingerprint of each node as it was last reported to the caller."""

    def __init__(self, counter: RefCounter | None = None) -> None:
        """Maps that share `counter` never assign the same ref."""
        self._counter = counter or RefCounter()
        self._refs: dict[NodeKey | Fold, str] = {}
        self._targets: dict[str, NodeKey | Fold] = {}
        self._fingerprints: dict[NodeKey, int | None] = {}
        self._document_serials: set[int] = set()

    @property
    def max_ref_length(self) -> int:
        """The length of the newest ref, which another tab may have assigned."""
        return len(f"e{self._counter.last_number}")

    def get_ref(self, target: NodeKey | Fold) -> str:
        ref = self._refs.get(target)
        if ref is None:
            if len(self._refs) >= _MAX_REF_COUNT:
                self._remove_refs(list(itertools.islice(self._refs, _MAX_REF_COUNT // 10)))
            self._counter.last_number += 1
            ref = self._refs[target] = f"e{self._counter.last_number}"
            self._targets[ref] = target
        return ref

    def resolve(self, ref: str) -> NodeKey | Fold | None:
        return self._targets.get(ref)

    def issue_ref(self, path: NodePath) -> str:
        """Return the ref of the last node of `path`, and record its fingerprint."""
        key = path[-1].key
        self._fingerprints[key] = _compute_fingerprint(path)
        return self.get_ref(key)

    def update_fingerprint(self, path: NodePath) -> None:
        """Update the fingerprint of the last node of `path`, if it has been reported before."""
        if path[-1].key in self._fingerprints:
            self._fingerprints[path[-1].key] = _compute_fingerprint(path)

    def is_stale(self, path: NodePath) -> bool:
        """Whether the last node of `path` has changed since it was last reported."""
        fingerprint = self._fingerprints.get(path[-1].key)
        return fingerprint is not None and fingerprint != _compute_fingerprint(path)

    def clear_stale(self, key: NodeKey) -> None:
        """Let the next action on the node with `key` pass the staleness check, whatever its fingerprint is by then."""
        self._fingerprints[key] = None

    def retain_documents(self, document_serials: set[int]) -> None:
        """Remove the refs of all other documents."""

        def get_document_serial(target: NodeKey | Fold) -> int:
            return target.parent[0][0] if isinstance(target, Fold) else target[0]

        if not self._document_serials <= document_serials:
            self._remove_refs([target for target in self._refs if get_document_serial(target) not in document_serials])
        self._document_serials = document_serials

    def _remove_refs(self, targets: list[NodeKey | Fold]) -> None:
        for target in targets:
            del self._targets[self._refs.pop(target)]
            if not isinstance(target, Fold):
                self._fingerprints.pop(target, None)


def _compute_fingerprint(path: NodePath) -> int | None:
    """A hash of the node's role, label and row. None while any of those is unfetched."""
    node, row = path[-1], find_enclosing_row(path)
    if (row or node).subtree_flags & UNREAD:
        return None
    label = node.name or (node.content if node.interactive and "scrollable" not in node.states else "")
    texts = (label if node.name or node.role == "generic" else "", row.content if row else "")
    # Until its text nodes are fetched, a name has the case that CSS renders.
    return hash((node.role, *map(str.casefold, texts)))
