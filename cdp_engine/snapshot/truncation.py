"""Renders a snapshot tree within a byte budget: nodes are selected by priority, and the rest is folded in place."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..utils import aria_roles
from ..utils.text import get_byte_size
from .refs import Fold, SnapshotNodeId, get_node_id
from .renderer import NodeRenderer
from .snapshot_node import (
    CONTROL,
    FOCUS,
    FORM,
    HEADING,
    MAIN,
    TEXT_FIELD,
    UNREAD,
    URGENT,
    NodeKey,
    NodePath,
    SnapshotNode,
)

UNLIMITED = 1 << 60

_MAX_OPTION_COUNT = 25
_MAX_SAMPLE_COUNT = 6
_MAX_TEXT_LENGTH = 400
_MAX_INDENT_DEPTH = 40
_MAX_FOLD_BYTES = len("- … more, not counted yet [ref=]\n".encode())
_MAX_BOX_BYTES = len(" [box=-10000,-100000,10000,100000]")


@dataclass(frozen=True)
class Scope:
    """The children of the last node of `path` from `start` to `stop`, and optionally that node itself."""

    path: NodePath
    include_root: bool = False
    start: int = 0
    stop: int | None = None
    text_offset: int = 0

    @classmethod
    def from_fold(cls, path: NodePath, fold: Fold) -> Scope:
        if fold.offset:
            return cls(path, include_root=True, stop=0, text_offset=fold.offset)
        indexes = {get_node_id(child): index for index, child in enumerate(path[-1].children)}
        start = indexes.get(fold.after, -1) + 1 if fold.after else 0
        return cls(path, start=start, stop=indexes.get(fold.before) if fold.before else None)


@dataclass(slots=True, eq=False)
class _ViewEntry:
    """The state of a snapshot node in one view."""

    path: NodePath
    parent: _ViewEntry | None
    index: int
    depth: int
    span: range  # The children that the view covers.
    is_shown: bool = False
    text_limit: int | None = None
    text_offset: int = 0
    byte_size: int = 0
    children: dict[int, _ViewEntry] = field(default_factory=dict)

    @property
    def node(self) -> SnapshotNode:
        return self.path[-1]

    def get_child(self, index: int) -> _ViewEntry:
        if index not in self.children:
            node = self.node.children[index]
            self.children[index] = _ViewEntry(
                (*self.path, node), self, index, self.depth + 1, range(len(node.children))
            )
        return self.children[index]

    def is_child_folded(self, index: int) -> bool:
        return index in self.span and not (index in self.children and self.children[index].is_shown)


type _ChildFilter = Callable[[_ViewEntry, int, SnapshotNode], bool]
"""Whether to visit a parent's child, given its index."""


class TruncatedView:
    """Call the `show_` methods in order of priority, then `render`. The text never exceeds `budget` bytes."""

    def __init__(
        self,
        scope: Scope,
        renderer: NodeRenderer,
        budget: int,
        *,
        max_depth: int | None = None,
        boxes: bool = False,
        repeated: Container[SnapshotNode] = (),
    ) -> None:
        """In the `repeated` nodes, which the previous reply included, only text fields are shown."""
        self._repeated = repeated
        self._renderer = renderer
        self._budget = budget
        self._max_depth = max_depth
        self._box_bytes = _MAX_BOX_BYTES if boxes else 0
        self._includes_root = scope.include_root
        node = scope.path[-1]
        span = range(len(node.children))[scope.start : scope.stop]
        self._root = _ViewEntry(scope.path, None, 0, 0 if scope.include_root else -1, span, is_shown=True)
        self._root.text_offset = scope.text_offset
        self._used_bytes = self._measure_fold(self._root) if span else 0
        if scope.include_root:
            self._fit_text(self._root, budget // (2 if span else 1) - self._used_bytes)

    def show_all(self) -> bool:
        """Show the whole scope. Return False if it does not fit."""
        root = self._root
        is_partial = self._max_depth is not None or len(root.span) < len(root.node.children)
        if root.node.size > self._budget and not is_partial and not self._includes_root:
            return False
        return self._show_entries(self._visit(root), expand_text=True)

    def show_by_priority(self, visible_keys: Container[NodeKey], marked: Container[SnapshotNodeId] = ()) -> None:
        """In order: dialogs, alerts, invalid fields, the focus, `marked`, form buttons, the viewport, the rest."""
        root = self._root
        for entry in self._iter_with_flag(URGENT):
            self._show_entries([entry, *self._visit(entry, _is_within_option_limit)], budget_share=0.5)
            self._show_entries(self._visit(entry), budget_share=0.3)
        self._show_entries(self._iter_with_flag(FOCUS), budget_share=0.2)
        if marked:
            entries = self._visit(root, _is_within_option_limit)
            self._show_entries((entry for entry in entries if get_node_id(entry.node) in marked), budget_share=0.4)
        self._show_entries(self._iter_form_buttons(), budget_share=0.12)

        def is_visible(_parent: _ViewEntry, _index: int, node: SnapshotNode) -> bool:
            return node.key in visible_keys

        for main in self._iter_with_flag(MAIN):
            self._show_entries(self._visit(main, _limit_to_sample(is_visible)), budget_share=0.65)
        self._show_entries(self._visit(root, _limit_to_sample(is_visible)), budget_share=0.85)
        self._show_entries(self._iter_with_flag(CONTROL, skipped_roles=aria_roles.COLLECTIONS), budget_share=0.15)
        self.show_outline()
        self.show_matching(lambda node: node.key in visible_keys)
        self.show_in_order()

    def show_outline(self) -> None:
        """Show the headings, by level."""
        headings = sorted(
            self._iter_with_flag(HEADING), key=lambda entry: [state for state in entry.node.states if "level" in state]
        )
        self._show_entries(headings, budget_share=0.2)

    def show_matching(self, predicate: Callable[[SnapshotNode], bool]) -> None:
        self._show_entries(self._visit(self._root, lambda _parent, _index, node: predicate(node)))

    def show_in_order(self) -> None:
        """Fill the remaining budget in document order."""
        self._show_entries(self._visit(self._root), expand_text=True)
        # An empty view would be a fold of itself, so truncate the first node until it fits.
        if not self._includes_root and not any(entry.is_shown for entry in self._root.children.values()):
            first, limit = next(self._visit(self._root), None), _MAX_TEXT_LENGTH
            while first and limit > 1 and not self._show(first, self._budget, limit := limit // 2):
                pass

    def iter_shown_nodes(self) -> Iterator[SnapshotNode]:
        return (item.node for item in self._iter_layout() if isinstance(item, _ViewEntry))

    def render(self) -> str:
        lines = []
        for item in self._iter_layout():
            if isinstance(item, _ViewEntry):
                text = self._renderer.render_node(item.path, item.text_limit, item.text_offset)
                colon = ":" if item.span and not item.node.text else ""
                lines.append(f"{_get_indent(item.depth)}- {text}{colon}")
            else:
                lines.append(self._render_fold(*item))
        return "\n".join(lines)

    def _iter_layout(self) -> Iterator[_ViewEntry | tuple[_ViewEntry, range]]:
        """Yield shown entries and folded ranges of children, in document order."""
        stack: list[_ViewEntry | tuple[_ViewEntry, range]] = [self._root]
        while stack:
            item = stack.pop()
            if item is not self._root or self._includes_root:
                yield item
            if isinstance(item, _ViewEntry):
                end = item.span.stop
                for index in sorted((index for index, entry in item.children.items() if entry.is_shown), reverse=True):
                    if index + 1 < end:
                        stack.append((item, range(index + 1, end)))
                    stack.append(item.children[index])
                    end = index
                if item.span.start < end:
                    stack.append((item, range(item.span.start, end)))

    def _render_fold(self, parent: _ViewEntry, run: range) -> str:
        children = parent.node.children
        after = get_node_id(children[run.start - 1]) if run.start else None
        before = get_node_id(children[run.stop]) if run.stop < len(children) else None
        ref = self._renderer.refs.get_ref(Fold(get_node_id(parent.node), after, before))
        description = "as before" if parent.node in self._repeated else _describe_folded(children[run.start : run.stop])
        return f"{_get_indent(parent.depth + 1)}- … {description} [ref={ref}]"

    def _visit(self, root: _ViewEntry, predicate: _ChildFilter | None = None) -> Iterator[_ViewEntry]:
        """Yield the entries below `root` in document order, skipping the subtrees that `predicate` rejects."""
        stack = [(root, iter(root.span))]
        while stack:
            parent, indexes = stack[-1]
            children = parent.node.children
            is_too_deep = self._max_depth is not None and parent.depth + 1 >= self._max_depth
            limits_options = parent is not self._root and self._budget != UNLIMITED
            for index in () if is_too_deep else indexes:
                node = children[index]
                if node.is_unread or (predicate and not predicate(parent, index, node)):
                    continue
                if parent.node in self._repeated and not node.subtree_flags & TEXT_FIELD:
                    continue
                if (
                    limits_options
                    and index >= _MAX_OPTION_COUNT
                    and node.role == "option"
                    and "selected" not in node.states
                ):
                    continue
                entry = parent.get_child(index)
                yield entry
                if node.children:
                    stack.append((entry, iter(entry.span)))
                    break
            else:
                stack.pop()

    def _iter_with_flag(self, flag: int, skipped_roles: Container[str] = ()) -> Iterator[_ViewEntry]:
        entries = self._visit(
            self._root,
            lambda _parent, _index, node: bool(node.subtree_flags & flag) and node.role not in skipped_roles,
        )
        return (entry for entry in entries if entry.node.flags & flag)

    def _iter_form_buttons(self) -> Iterator[_ViewEntry]:
        """Yield the last buttons of each form, so that a truncated form can still be submitted."""
        for form in self._iter_with_flag(FORM):
            children = form.node.children
            buttons = [index for index in form.span[-_MAX_SAMPLE_COUNT:] if children[index].role == "button"]
            yield from map(form.get_child, buttons)

    def _show_entries(
        self, entries: Iterable[_ViewEntry], *, budget_share: float = 1, expand_text: bool = False
    ) -> bool:
        """Show `entries` within `budget_share` of the budget. Return False at the first that does not fit."""
        max_used_bytes = min(self._budget, self._used_bytes + int(self._budget * budget_share))
        for entry in entries:
            if not entry.is_shown and not self._show(entry, max_used_bytes):
                return False
            if (
                expand_text
                and entry.text_limit is not None
                and not self._fit_text(entry, max_used_bytes - self._used_bytes)
            ):
                return False
        return True

    def _show(self, entry: _ViewEntry, max_used_bytes: int, text_limit: int = _MAX_TEXT_LENGTH) -> bool:
        """Show `entry` and its hidden ancestors, unless the view would exceed `max_used_bytes`."""
        chain = [entry]
        while (parent := chain[-1].parent) and not parent.is_shown:
            chain.append(parent)
        added_bytes = 0
        for member in chain:
            assert member.parent
            member.text_limit = text_limit if len(member.node.text) + len(member.node.name) > text_limit else None
            member.byte_size = self._measure_line(member)
            new_fold_count = (
                member.parent.is_child_folded(member.index - 1) + member.parent.is_child_folded(member.index + 1) - 1
            )
            added_bytes += (
                member.byte_size
                + new_fold_count * self._measure_fold(member.parent)
                + bool(member.span) * self._measure_fold(member)
            )
        if self._used_bytes + added_bytes > max_used_bytes:
            return False
        self._used_bytes += added_bytes
        for member in chain:
            member.is_shown = True
        return True

    def _fit_text(self, entry: _ViewEntry, available_bytes: int) -> bool:
        """Extend the entry's text by up to `available_bytes`. Return whether the text is complete."""
        old_size, min_limit = entry.byte_size, entry.text_limit or 1
        entry.text_limit = None
        is_complete = entry.node.size - entry.text_offset <= available_bytes + old_size or bool(entry.node.children)
        if not (is_complete := is_complete and self._measure_line(entry) - old_size <= available_bytes):
            entry.text_limit = max(min_limit, available_bytes + old_size)
            while (
                entry.text_limit > min_limit and (excess := self._measure_line(entry) - old_size - available_bytes) > 0
            ):
                entry.text_limit = max(min_limit, entry.text_limit - excess // 4 - 1)
        entry.byte_size = self._measure_line(entry)
        self._used_bytes += entry.byte_size - old_size
        return is_complete

    def _measure_line(self, entry: _ViewEntry) -> int:
        if self._budget == UNLIMITED:
            return 0
        text = self._renderer.render_for_measurement(entry.node, entry.text_limit, entry.text_offset)
        return len(_get_indent(entry.depth)) + get_byte_size(text) + len("- :\n") + self._box_bytes * entry.node.has_ref

    def _measure_fold(self, parent: _ViewEntry) -> int:
        return len(_get_indent(parent.depth + 1)) + _MAX_FOLD_BYTES + self._renderer.refs.max_ref_length + 2


def _get_indent(depth: int) -> str:
    return "  " * min(depth, _MAX_INDENT_DEPTH)


def _is_within_option_limit(parent: _ViewEntry, index: int, _node: SnapshotNode) -> bool:
    return index < _MAX_OPTION_COUNT or parent.node.role not in aria_roles.COLLECTIONS


def _limit_to_sample(predicate: _ChildFilter) -> _ChildFilter:
    """Restrict `predicate` to a sample of each list or table, so that one cannot use up the budget."""
    visit_counts: Counter[_ViewEntry] = Counter()

    def is_in_sample(parent: _ViewEntry, index: int, node: SnapshotNode) -> bool:
        if parent.node.role == "combobox":
            return index < _MAX_SAMPLE_COUNT
        if not predicate(parent, index, node):
            return False
        visit_counts[parent] += 1
        return parent.node.role not in aria_roles.COLLECTIONS or visit_counts[parent] <= _MAX_SAMPLE_COUNT

    return is_in_sample


def _describe_folded(nodes: Sequence[SnapshotNode]) -> str:
    roles = {node.role for node in nodes}
    if len(roles) == 1 and (role := roles.pop()) in ("row", "listitem", "option", "link", "button", "article"):
        return f"{len(nodes)} more {role}{'s' * (len(nodes) > 1)}"
    if any(node.subtree_flags & UNREAD for node in nodes):
        return "more, not counted yet"
    line_count = sum(node.node_count for node in nodes)
    return f"{line_count} more line{'s' * (line_count > 1)}"
