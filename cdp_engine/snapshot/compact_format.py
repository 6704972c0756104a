"""The default format: all text, states and interactive elements, in as few lines as possible."""

from collections.abc import Sequence
from dataclasses import replace

from ..utils import aria_roles
from .ax_node import AXNode
from .snapshot_node import FOCUS, REF, UNREAD, SnapshotNode

_OMITTED_WHEN_EMPTY = (
    aria_roles.WRAPPERS | aria_roles.LANDMARKS | {"img", "separator", "list", "listitem", "alert", "status", "log"}
)
_OPTION_ROLES = ("option", "group")
# A click anywhere inside one of these activates it.
_ATOMIC_CONTROLS = ("button", "checkbox", "link", "option", "radio", "switch")


def format_node(node: SnapshotNode, ax_node: AXNode, placeholder: str) -> Sequence[SnapshotNode]:
    """The nodes that replace `node`, whose children are already formatted."""
    role, name, text, children = node.role, node.name, node.text, node.children
    is_plain = not (node.interactive or node.focused or node.states or node.extents)
    if role == "popup":
        return get_select_options(node)
    if children and (role in aria_roles.CELLS or role == "row") and ax_node.name_source_ids == (ax_node.id,):
        name = ""
    if role == "row":
        children = _join_cells(children)
    elif text and node.interactive:
        children = [child for child in children if child.subtree_flags & (REF | UNREAD) or child.role in _OPTION_ROLES]
    elif name:
        children = _remove_name_duplicates(name, children, match_substring=node.interactive or role == "heading")
    if role in _ATOMIC_CONTROLS:
        children = [child for child in children if not _is_redundant_child(child, node)]
    children = remove_label_text(children)
    if role == "generic" and len(children) == 1 and _is_redundant_wrapper(node, children[0]):
        return children
    if is_plain and not name:
        if role in aria_roles.WRAPPERS or (role in _OMITTED_WHEN_EMPTY and not children):
            return children
        if role == "listitem" and _is_single_element(children):
            return children
        if role == "img" and children:  # An SVG that holds text or links.
            return children
    if not text and len(children) == 1 and children[0].role == "text":
        text, children = children[0].text, ()
    has_ref = (
        node.interactive
        or role in aria_roles.CONTAINERS
        or bool(node.extents or (name and (children or role != "img")))
    )
    hint = placeholder or ("" if name or (text and role not in aria_roles.FIELDS) else node.hint)
    return (replace(node, name=name, text=text, children=children, has_ref=has_ref, hint=hint),)


def _is_redundant_child(child: SnapshotNode, control: SnapshotNode) -> bool:
    """Whether `child` only duplicates `control`, and is interactive through a pointer cursor or a listener."""
    is_duplicate = child.name + child.text in control.name and set(child.states) <= set(control.states)
    return child.role == "generic" and is_duplicate and not (child.children or child.focused or child.hint)


def _is_redundant_wrapper(wrapper: SnapshotNode, control: SnapshotNode) -> bool:
    """Whether `wrapper` is a component that only renders one control with the same name."""
    is_duplicate = wrapper.name == control.name != "" and set(wrapper.states) <= set(control.states)
    return control.role in _ATOMIC_CONTROLS and is_duplicate and not (wrapper.text or wrapper.focused)


def _is_single_element(nodes: Sequence[SnapshotNode]) -> bool:
    """Whether `nodes` is one element, optionally followed by nested lists."""
    return bool(nodes) and nodes[0].role not in ("text", "unread") and all(node.role == "list" for node in nodes[1:])


def remove_label_text(nodes: Sequence[SnapshotNode]) -> Sequence[SnapshotNode]:
    """Remove text that equals the name of an adjacent field."""
    label_indexes = {
        sibling_index
        for index, node in enumerate(nodes)
        if node.role in aria_roles.LABELABLE and node.name
        for sibling_index in (index - 1, index + 1)
        if 0 <= sibling_index < len(nodes)
        and nodes[sibling_index].role == "text"
        and nodes[sibling_index].text == node.name
    }
    return [node for index, node in enumerate(nodes) if index not in label_indexes] if label_indexes else nodes


def _remove_name_duplicates(
    name: str, children: Sequence[SnapshotNode], *, match_substring: bool
) -> Sequence[SnapshotNode]:
    """Remove children whose text equals `name` or, with `match_substring`, is part of it."""
    normalized_name = _normalize_for_comparison(name)

    def is_duplicate(child: SnapshotNode) -> bool:
        if child.subtree_flags & (REF | UNREAD) or child.children or child.states:
            return False
        text = _normalize_for_comparison(child.name + child.text)
        return text in normalized_name if match_substring else text == normalized_name

    return [child for child in children if not is_duplicate(child)]


def _normalize_for_comparison(text: str) -> str:
    return "".join(text.split()).casefold()


def get_select_options(popup: SnapshotNode) -> Sequence[SnapshotNode]:
    """Options have refs only in an open `base-select`, which renders them in the page and focuses one."""
    return popup.children if popup.subtree_flags & FOCUS else [_remove_refs(option) for option in popup.children]


def _remove_refs(node: SnapshotNode) -> SnapshotNode:
    return replace(node, interactive=False, has_ref=False, children=[_remove_refs(child) for child in node.children])


def _join_cells(cells: Sequence[SnapshotNode]) -> Sequence[SnapshotNode]:
    """Merge adjacent plain-text cells into one node, and replace a cell that has a single child by that child."""
    nodes: list[SnapshotNode] = []
    run: list[SnapshotNode] = []

    def flush_run() -> None:
        if run:
            text = " | ".join((cell.text or cell.name).replace("|", "\\|") for cell in run)
            nodes.append(SnapshotNode(run[0].key, "text", text=text.strip() or "|", part=1))
            run.clear()

    for cell in cells:
        is_labelled = cell.name and (cell.text or cell.children)
        is_plain = cell.role in aria_roles.CELLS and not (
            is_labelled or cell.interactive or cell.focused or cell.states
        )
        if is_plain and not cell.children:
            run.append(cell)
            continue
        flush_run()
        nodes += cell.children if is_plain and (len(cell.children) == 1 or len(cells) == 1) else [cell]
    flush_run()
    return nodes
