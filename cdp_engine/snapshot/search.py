"""Finds the snapshot nodes that match a text or a pattern, and renders each with its ref and container."""

from collections.abc import Iterator, Sequence

from ..utils.text import get_byte_size
from ..utils.text_match import TextMatcher
from .renderer import NodeRenderer
from .snapshot_node import VIRTUALIZED, NodePath, SnapshotNode, find_container, walk_paths

_CONTEXT_LENGTH = 120  # Characters before a match in a long text.
_MAX_TEXT_LENGTH = 3 * _CONTEXT_LENGTH
_MAX_HEADER_BYTES = 100
_MAX_UNSEARCHED_COUNT = 5


def search_tree(
    root: SnapshotNode,
    matcher: TextMatcher,
    renderer: NodeRenderer,
    budget: int,
    max_results: int | None = None,
    unread_parts: Sequence[str] = (),
) -> str:
    """Render the matches within `budget` bytes. `unread_parts` describes the content that is missing from `root`."""
    matches = list(_find_matches(root, matcher, renderer))
    unsearched = _render_unsearched([*unread_parts, *_describe_virtualized(root, renderer)], budget // 2)
    if not matches:
        return "\n".join(["No matches in the part that was searched.", *unsearched]) if unsearched else "No matches."
    lines: list[str] = []
    budget -= _MAX_HEADER_BYTES + sum(get_byte_size(line) + 1 for line in unsearched)
    for path in matches[:max_results]:
        line = _render_match(path, matcher, renderer)
        budget -= get_byte_size(line) + 1
        if budget < 0:
            break
        lines.append(line)
    header = f"{len(matches)} match{'es' * (len(matches) > 1)}"
    header += (
        f"; the first {len(lines)} follow. Narrow the search for the others." if len(lines) < len(matches) else ":"
    )
    return "\n".join([header, *lines, *unsearched])


def _describe_virtualized(root: SnapshotNode, renderer: NodeRenderer) -> Iterator[str]:
    for path in walk_paths((root,), VIRTUALIZED):
        if extents := (node := path[-1]).extents:
            collection = renderer.render_summary(
                SnapshotNode(node.key, node.role, node.name), renderer.refs.issue_ref(path), limit=60
            )
            units = " and ".join(extent.unit for extent in extents)
            counts = "; ".join(extent.format_sentence() for extent in extents)
            yield f"unrendered {units} of {collection}: {counts}. Scroll or filter it, then search again."


def _render_unsearched(parts: Sequence[str], budget: int) -> list[str]:
    lines: list[str] = []
    for part in parts[:_MAX_UNSEARCHED_COUNT]:
        line = f"Not searched: {part}"
        budget -= get_byte_size(line) + 1
        if budget < 0:
            break
        lines.append(line)
    if omitted_count := len(parts) - len(lines):
        lines.append(f"Not searched: {omitted_count} {'more ' * bool(lines)}unread or unrendered part(s) of the page.")
    return lines


def _find_matches(root: SnapshotNode, matcher: TextMatcher, renderer: NodeRenderer) -> Iterator[NodePath]:
    for path in walk_paths((root,)):
        node = path[-1]
        if node is root:
            continue
        # The rendered line matches roles and states. The raw name and text match what rendering escapes.
        candidates = (renderer.render_without_ref(node), renderer.redact(node.name), renderer.redact(node.text))
        if any(candidate and matcher(candidate) is not None for candidate in candidates):
            yield path


def _render_match(path: NodePath, matcher: TextMatcher, renderer: NodeRenderer) -> str:
    node = path[-1]
    match_index = matcher(renderer.redact(node.text)) or 0
    offset = max(0, match_index - _CONTEXT_LENGTH) if len(node.text) > _MAX_TEXT_LENGTH else 0
    line = "- " + renderer.render_node(path, _MAX_TEXT_LENGTH, offset)
    if container := find_container(path):
        line += f"  (in {renderer.render_container(container[-1], renderer.refs.issue_ref(container))})"
    return line
