"""Accessibility nodes to text, with no I/O: AXNode -> AXTreeCache -> SnapshotNode -> views, diffs and search."""
