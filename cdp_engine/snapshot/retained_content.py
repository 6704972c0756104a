"""The record of cached nodes that Chromium's tree lacks because `content-visibility: auto` skips them."""

from dataclasses import dataclass, field

from .ax_node import AXNode


@dataclass(slots=True)
class RetainedContent:
    """A *root* is an element that skips its content. A *boundary* is a node whose children or name depend on that."""

    anchors: dict[int, int] = field(default_factory=dict)
    """Root -> its own node or, if it has none, its nearest ancestor's. Each anchor is a boundary."""
    collapsed: dict[int, AXNode] = field(default_factory=dict)
    """Boundary -> the node as Chromium reports it while the content is skipped."""
    members: dict[int, int] = field(default_factory=dict)
    """Node that exists only in the cache -> the boundary above it."""
    stale: set[int] = field(default_factory=set)
    """Boundaries whose content must be fetched again."""
    unread: set[int] = field(default_factory=set)
    """Roots whose content has not been fetched yet."""

    def invalidate(self, node_id: int) -> None:
        """Mark `node_id` as stale if it is a boundary, or its boundary if it is a member."""
        if node_id in self.collapsed:
            self.stale.add(node_id)
        elif node_id in self.members:
            self.stale.add(self.members[node_id])

    def pop_stale_boundaries(self, current_roots: set[int], *, has_stale_root: bool) -> set[int]:
        """Remove and return the stale boundaries, and those of roots that are not in `current_roots`."""
        stale = self.stale | {anchor for root, anchor in self.anchors.items() if root not in current_roots}
        stale |= {self.anchors[root] for root in self.unread}
        # A boundary that is not a root may depend on several, and those must be revealed together.
        is_shared = not self.anchors.keys() >= self.collapsed.keys()
        if is_shared and (stale or has_stale_root or not current_roots <= self.anchors.keys()):
            stale = set(self.collapsed)
        if stale:
            self.anchors = {root: anchor for root, anchor in self.anchors.items() if anchor not in stale}
            self.collapsed = {key: node for key, node in self.collapsed.items() if key not in stale}
            self.members = {key: boundary for key, boundary in self.members.items() if boundary not in stale}
        self.stale, self.unread = set(), set()
        return stale
