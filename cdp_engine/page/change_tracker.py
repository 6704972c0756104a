"""The baseline that a page's next report is compared with. No I/O."""

from ..snapshot.snapshot_node import NodeKey, SnapshotNode


class ChangeTracker:
    def __init__(self) -> None:
        self._baseline: SnapshotNode | None = None
        self._action_target: NodeKey | None = None
        self._scrolled_container: NodeKey | None = None

    @property
    def baseline(self) -> SnapshotNode | None:
        """The tree as it was last reported. None makes the next report a view instead of a diff."""
        return self._baseline

    @property
    def action_target(self) -> NodeKey | None:
        """The element of the last action. A focus change to it is not reported."""
        return self._action_target

    def is_baseline(self, root: SnapshotNode) -> bool:
        return self._baseline is root

    def mark_reported(self, root: SnapshotNode) -> None:
        self._baseline, self._action_target = root, None

    def extend_baseline(self, previous_root: SnapshotNode, root: SnapshotNode) -> None:
        """`root` adds lazily fetched nodes to `previous_root`. They must not appear as added in the diff."""
        self._baseline = root if self.is_baseline(previous_root) else None

    def reset(self) -> None:
        self._baseline = None

    def set_action_target(self, key: NodeKey) -> None:
        self._action_target = key

    def set_scrolled_container(self, key: NodeKey) -> None:
        """Make the next report show what is in view in this container."""
        self._scrolled_container = key

    def pop_scrolled_container(self) -> NodeKey | None:
        key, self._scrolled_container = self._scrolled_container, None
        return key
