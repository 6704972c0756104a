"""Renders the changes between two snapshot trees within a byte budget."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..utils.text import get_byte_size
from .diff import Change
from .renderer import NodeRenderer
from .snapshot_node import SnapshotNode, find_container
from .truncation import Scope, TruncatedView

_MAX_REMOVAL_COUNT = 8
_MAX_TEXT_LENGTH = 500
_MAX_SUMMARY_LENGTH = 100
_CONTEXT_LENGTH = 60  # Characters before the first difference in a long text.
_MAX_FOOTER_BYTES = get_byte_size("- <removed> … 100000 more\n- <unrendered> … 100000 more\n")


@dataclass(frozen=True, slots=True)
class RenderedChanges:
    text: str
    shows_focus: bool  # Whether `text` includes the focused node.
    removed_texts: frozenset[str]  # The redacted content of each removed node that `text` includes in full.


def render_changes(changes: Sequence[Change], renderer: NodeRenderer, budget: int) -> RenderedChanges | None:
    """Render each change under its row or named container. None if the text exceeds `budget` bytes."""
    lines: list[str] = []
    last_container: SnapshotNode | None = None
    removal_count = 0
    shows_focus = False
    removed_texts: set[str] = set()
    unlisted_kinds: Counter[str] = Counter()
    for change in changes:
        removal_count += change.kind == "removed"
        if change.kind == "removed" and removal_count > _MAX_REMOVAL_COUNT:
            unlisted_kinds[_get_label(change)] += 1
            continue
        container_path = find_container(change.path)
        if container_path and container_path[-1] is not last_container:
            ref = renderer.refs.issue_ref(container_path) if container_path[-1].has_ref else ""
            lines.append(f"- {renderer.render_container(container_path[-1], ref, limit=60)}")
        last_container = container_path[-1] if container_path else None
        rendered = _render_change(change, renderer, budget)
        if rendered is None:
            return None
        shows_focus |= rendered.shows_focus
        removed_texts |= rendered.removed_texts
        lines += [("  " if container_path else "") + line for line in rendered.text.split("\n")]
        if sum(get_byte_size(line) + 1 for line in lines) > budget - _MAX_FOOTER_BYTES:
            return None
    lines += [f"- <{label}> … {count} more" for label, count in unlisted_kinds.items()]
    return RenderedChanges("\n".join(lines), shows_focus, frozenset(removed_texts))


def _get_label(change: Change) -> str:
    return "unrendered" if change.may_still_exist else change.kind


def _render_change(change: Change, renderer: NodeRenderer, budget: int) -> RenderedChanges | None:
    node = change.path[-1]
    if change.kind == "removed":
        texts = map(renderer.redact, (node.text, node.name, node.content))
        full_texts = frozenset(text for text in texts if len(text) <= _MAX_SUMMARY_LENGTH)
        summary = renderer.render_summary(node, limit=_MAX_SUMMARY_LENGTH)
        return RenderedChanges(f"- <{_get_label(change)}> {summary}", False, full_texts)
    if change.kind == "changed":
        old_text, new_text = renderer.redact(change.old_text), renderer.redact(node.text)
        differences = (index for index, (old, new) in enumerate(zip(old_text, new_text, strict=False)) if old != new)
        common_length = next(differences, min(len(old_text), len(new_text)))
        offset = max(0, common_length - _CONTEXT_LENGTH) if len(node.text) > _MAX_TEXT_LENGTH else 0
        label = f"changed from character {offset}" if offset else "changed"
        text = renderer.render_node(change.path, _MAX_TEXT_LENGTH, offset, extra_states=node.omitted_states)
        return RenderedChanges(f"- <{label}> {text}", node.focused, frozenset())
    if node.children and node.size > budget:
        return None
    view = TruncatedView(Scope(change.path, include_root=True), renderer, budget * 2)
    if not view.show_all():
        return None
    shows_focus = any(node.focused for node in view.iter_shown_nodes())
    return RenderedChanges(f"- <{change.kind}> {view.render().removeprefix('- ')}", shows_focus, frozenset())
