"""Builds snapshot nodes from an `AXTreeCache`. Results are cached by node, so a rebuild visits only what changed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ..utils import aria_roles
from ..utils.text_match import INVISIBLE_CHARACTERS, normalize_text
from . import compact_format, playwright_format
from .ax_node import NO_METADATA, AXNode, DomMetadata
from .ax_tree_cache import AXTreeCache
from .passwords import PasswordMasker
from .snapshot_node import INTERACTIVE, UNREAD, NodeKey, SnapshotNode
from .text_transform import restore_source_case
from .virtualization import UNRENDERED_CELL_TEXT, CollectionLayout

SnapshotFormat = Literal["compact", "playwright"]

type _Fragment = SnapshotNode | str | None
"""A node's contribution to its parent: a snapshot node, inline text, or None for a break in that text."""

# An element with a click listener and more characters than this only delegates events for its descendants.
_MAX_CLICK_TARGET_LENGTH = 300
_SOFT_SPACE = "\0"  # Becomes a space between two word characters, and is otherwise removed.


class SnapshotBuilder:
    """Builds the snapshot nodes of one document."""

    def __init__(self, ax_cache: AXTreeCache, document_serial: int, snapshot_format: SnapshotFormat) -> None:
        self._ax_cache = ax_cache
        self._document_serial = document_serial
        self._is_compact = snapshot_format == "compact"
        self._fragments: dict[int, Sequence[_Fragment]] = {}
        self._frames: dict[int, Sequence[SnapshotNode]] = {}
        self._layout = CollectionLayout(ax_cache)
        self._rearranged: dict[int, set[int]] = {}  # By collection, the nodes whose children it has reordered.

    def invalidate(self, node_ids: set[int]) -> None:
        """Drop the cached fragments of `node_ids`, their ancestors and the nodes that depend on them."""
        fragments, parents = self._fragments, self._ax_cache.parents
        if not fragments:
            return
        visited: set[int] = set()
        stale = list(node_ids)
        for node_id in stale:  # Extended during iteration.
            while node_id and node_id not in visited:
                visited.add(node_id)
                stale += self._ax_cache.labelled_ids.get(node_id, ())
                stale += self._rearranged.pop(node_id, ())
                fragments.pop(node_id, None)
                node_id = parents.get(node_id, 0)

    def build(self, frames: dict[int, Sequence[SnapshotNode]]) -> Sequence[SnapshotNode]:
        """The document's top-level nodes. `frames` maps the id of each frame element to the frame's nodes."""
        self.invalidate({owner for owner in frames | self._frames if frames.get(owner) != self._frames.get(owner)})
        self._frames = frames
        ax_cache, fragments = self._ax_cache, self._fragments
        nodes, parents, metadata = ax_cache.nodes, ax_cache.parents, ax_cache.metadata
        if ax_cache.root_id in nodes and ax_cache.root_id not in fragments:
            layout = self._layout = CollectionLayout(ax_cache)
            unbuilt = [nodes[ax_cache.root_id]]
            for node in unbuilt:  # Extended during iteration, because pages nest too deeply for recursion.
                if layout.is_needed and node.children:
                    self._arrange(node)
                is_reordered = node.id in layout.children
                for child in layout.children[node.id] if is_reordered else node.children:
                    if child not in fragments and child in nodes and (is_reordered or parents[child] == node.id):
                        unbuilt.append(nodes[child])
            restore_source_case(ax_cache, unbuilt)
            mask = PasswordMasker(ax_cache).mask
            for node in reversed(unbuilt):
                is_plain_text = node.role == "text" and node.id not in metadata
                fragments[node.id] = (node.name,) if is_plain_text else self._build_node(mask(node))
        return [fragment for fragment in fragments.get(ax_cache.root_id, ()) if isinstance(fragment, SnapshotNode)]

    def _arrange(self, node: AXNode) -> None:
        """Put the items of `node` in display order, and drop the cached fragments that have another order."""
        if modified_ids := self._layout.arrange(node):
            self._rearranged[node.id] = modified_ids
            for node_id in modified_ids:
                for ancestor_id in self._ax_cache.iter_ancestors(node_id):
                    self._fragments.pop(ancestor_id, None)

    def _build_node(self, node: AXNode) -> Sequence[_Fragment]:
        key = (self._document_serial, node.id)
        if node.role == "marker":
            return (node.name,) if self._is_compact and any(map(str.isalnum, node.name)) else ()
        metadata = self._ax_cache.metadata.get(node.id, NO_METADATA)
        if node.role == "text":
            return (*[None] * metadata.starts_block, node.name, *[None] * metadata.ends_block)
        if metadata.role and not metadata.host_id:
            controls = [
                fragment
                for fragment in self._collect_child_fragments(node)
                if isinstance(fragment, SnapshotNode) and fragment.interactive
            ]
            return (self._build_from_metadata(key, metadata), *controls)
        fragments = self._collect_child_fragments(node)
        if metadata.hides_text:
            fragments = [
                fragment
                for fragment in fragments
                if isinstance(fragment, SnapshotNode) and fragment.subtree_flags & INTERACTIVE
            ]
        if node.is_named_from_content:  # The name already covers any unfetched content.
            fragments = [fragment for fragment in fragments if not _is_unread(fragment)]
        if node.role == "list" and node.id in self._ax_cache.click_listener_ids:
            fragments = list(map(_mark_delegated_item, fragments))
        is_interactive = bool(node.role) and self._is_interactive(node, metadata, fragments)
        extents = self._layout.extents.get(node.id, ())
        if not is_interactive and not extents and self._is_inline(node, metadata, fragments):
            return (_SOFT_SPACE, *fragments, _SOFT_SPACE) if metadata.display == "inline-block" else fragments
        children = self._frames.get(node.id) or _merge_text_runs(key, fragments)
        has_adopted_children = node.id in self._layout.children and self._layout.has_adopted_children(node.id)
        if has_adopted_children:  # Also set on the children, because the format may drop a wrapper.
            children = [replace(child, has_adopted_children=True) for child in children]
        if node.id == self._ax_cache.root_id or (self._is_compact and not node.role and not extents):
            return (None, *(compact_format.remove_label_text(children) if self._is_compact else children), None)
        overrides_value = (metadata.value or metadata.hides_text) and not metadata.is_secret
        snapshot_node = SnapshotNode(
            key,
            get_displayed_role(node, metadata),
            name=normalize_text(node.name or (metadata.name if is_interactive else "")),
            text=metadata.value if overrides_value else _get_value(node, children),
            states=_merge_states(node, metadata),
            children=children,
            hint=metadata.hint,
            url=node.url if node.role == "link" else "",
            interactive=is_interactive,
            has_ref=is_interactive,
            focused=node.focused,
            extents=extents,
            has_adopted_children=has_adopted_children,
            unread_document=_get_unread_document(children) if node.id in self._frames else 0,
        )
        placeholder = normalize_text(node.placeholder) if node.placeholder != node.name else ""
        if self._is_compact:
            formatted = compact_format.format_node(snapshot_node, node, placeholder)
        else:
            formatted = playwright_format.format_node(
                snapshot_node, node, placeholder, metadata, self._ax_cache.nodes[self._ax_cache.root_id].url
            )
        return (None, *formatted, None)

    def _collect_child_fragments(self, node: AXNode) -> list[_Fragment]:
        ax_cache, cached = self._ax_cache, self._fragments
        hidden_ids_by_sibling = (
            ax_cache.group_aria_hidden_nodes(node.id) if node.id in ax_cache.aria_hidden_nodes else None
        )
        fragments = self._build_aria_hidden_fragments(hidden_ids_by_sibling.pop(0, ())) if hidden_ids_by_sibling else []
        reordered = self._layout.children.get(node.id)
        missing_cell_counts = self._layout.missing_cell_counts
        for child in node.children if reordered is None else reordered:
            if child in missing_cell_counts:
                part_numbers = range(-missing_cell_counts[child], 0)
                fragments += [
                    SnapshotNode((self._document_serial, child), "cell", text=UNRENDERED_CELL_TEXT, part=part)
                    for part in part_numbers
                ]
            if child in cached and (reordered is not None or ax_cache.parents.get(child) == node.id):
                fragments += cached[child]
            elif child not in ax_cache.nodes and not (fragments and _is_unread(fragments[-1])):
                fragments.append(SnapshotNode((self._document_serial, child), "unread"))
            if hidden_ids_by_sibling:
                fragments += self._build_aria_hidden_fragments(hidden_ids_by_sibling.pop(child, ()))
        # For those that remain, the preceding sibling has moved to another parent.
        for remaining in hidden_ids_by_sibling.values() if hidden_ids_by_sibling else ():
            fragments += self._build_aria_hidden_fragments(remaining)
        return fragments

    def _build_aria_hidden_fragments(self, aria_hidden_ids: Sequence[int]) -> list[_Fragment]:
        nodes, metadata = self._ax_cache.nodes, self._ax_cache.metadata
        # Chromium stops hiding an element that has the focus.
        hidden_ids = [node_id for node_id in aria_hidden_ids if not (node_id in nodes and nodes[node_id].role)]
        return [
            _SOFT_SPACE + metadata[node_id].name + _SOFT_SPACE
            if metadata[node_id].role == "text" and metadata[node_id].display
            else self._build_from_metadata((self._document_serial, node_id), metadata[node_id])
            for node_id in hidden_ids
        ]

    def _is_interactive(self, node: AXNode, metadata: DomMetadata, fragments: list[_Fragment]) -> bool:
        if node.role in aria_roles.INTERACTIVE or node.editable or node.is_control:
            return True
        if metadata.clickable or metadata.draggable or metadata.scrollable:
            return True
        if not node.focusable and node.id not in self._ax_cache.click_listener_ids:
            return False
        children = [fragment for fragment in fragments if isinstance(fragment, SnapshotNode)]
        size = sum(child.size for child in children)
        size += sum(len(fragment) for fragment in fragments if isinstance(fragment, str))
        return (
            node.id != self._ax_cache.root_id
            and size <= _MAX_CLICK_TARGET_LENGTH
            and not any(child.subtree_flags & INTERACTIVE for child in children)
        )

    def _is_inline(self, node: AXNode, metadata: DomMetadata, fragments: list[_Fragment]) -> bool:
        """Whether the node's text merges with that of its siblings."""
        if node.role in aria_roles.PHRASING:
            return self._is_compact and not node.name and node.role != "deletion"
        if node.role in ("", "generic"):
            if node.is_generated or not metadata.display or node.name:
                return node.is_generated
            return self._is_compact or not any(isinstance(fragment, SnapshotNode) for fragment in fragments)
        return False

    @staticmethod
    def _build_from_metadata(key: NodeKey, metadata: DomMetadata) -> SnapshotNode:
        name = normalize_text(metadata.name)
        if metadata.role == "text":
            return SnapshotNode(key, "text", text=name, part=1)
        hint = "" if name else metadata.hint
        return SnapshotNode(
            key, metadata.role, name, metadata.value, metadata.states, hint=hint, interactive=True, has_ref=True
        )


def _mark_delegated_item(fragment: _Fragment) -> _Fragment:
    """A list's pointer listener is delegated: it opens or drags the items, so they are interactive."""
    if (
        isinstance(fragment, SnapshotNode)
        and fragment.role == "listitem"
        and not fragment.subtree_flags & (INTERACTIVE | UNREAD)
    ):
        return replace(fragment, interactive=True, has_ref=True)
    return fragment


def _get_unread_document(frame_nodes: Sequence[SnapshotNode]) -> int:
    """The serial of the frame's document if `frame_nodes` is only a placeholder, which has node id 0. Otherwise 0."""
    return frame_nodes[0].key[0] if len(frame_nodes) == 1 and frame_nodes[0].key[1] == 0 else 0


def _is_unread(fragment: _Fragment) -> bool:
    return isinstance(fragment, SnapshotNode) and fragment.role == "unread"


def get_displayed_role(node: AXNode, metadata: DomMetadata = NO_METADATA) -> str:
    if node.role == "group" and metadata.draggable and not node.name:  # Chromium's promotion of a draggable generic.
        return "generic"
    return "textbox" if node.editable and node.role == "generic" else node.role or "generic"


def _get_value(node: AXNode, children: Sequence[SnapshotNode]) -> str:
    """A select's value has the case that CSS renders, so prefer the name of its selected option."""
    if node.role != "combobox":
        return node.value
    selected_names = (option.name for child in children for option in child.walk() if "selected" in option.states)
    return next((name for name in selected_names if name.casefold() == node.value.casefold()), node.value)


def _merge_states(node: AXNode, metadata: DomMetadata) -> tuple[str, ...]:
    if metadata is NO_METADATA:
        return node.states
    own = (state for state in node.states if state not in metadata.suppressed_states)
    added = ("draggable",) * metadata.draggable + ("scrollable",) * metadata.scrollable
    return tuple(dict.fromkeys((*own, *metadata.states, *added)))


def _merge_text_runs(key: NodeKey, fragments: list[_Fragment]) -> list[SnapshotNode]:
    """The snapshot nodes in `fragments`, with each run of inline text merged into one text node."""
    children: list[SnapshotNode] = []
    run: list[str] = []
    run_count = 0
    for fragment in (*fragments, None):
        if isinstance(fragment, str):
            run.append(fragment)
            continue
        if run:
            if text := _clean_text_run("".join(run)):
                run_count += 1
                children.append(SnapshotNode(key, "text", text=text, part=run_count))
            run = []
        if fragment:
            children.append(fragment)
    return children


def _clean_text_run(text: str) -> str:
    if _SOFT_SPACE in text:
        text = re.sub(r"(?<=\w)\0+(?=\w)", " ", text).replace(_SOFT_SPACE, "")
    if not text.isascii():
        text = INVISIBLE_CHARACTERS.sub("", text).replace("\xa0", " ")
    # The first line of a block of code keeps its indentation.
    return text.rstrip().lstrip("\n") if "\n" in text.strip() and text.startswith("  ") else text.strip()
