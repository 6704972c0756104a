"""The `playwright` format: playwright-mcp's level of detail, with a ref on every element."""

from collections.abc import Sequence
from dataclasses import replace

from ..utils import aria_roles
from .ax_node import AXNode, DomMetadata
from .compact_format import get_select_options
from .snapshot_node import SnapshotNode

_OMITTED_STATES = ("busy", "draggable", "expanded=false", "readonly", "scrollable", "sort=", "text=")
_STATE_ORDER = ("checked", "disabled", "expanded", "invalid", "level", "pressed", "required", "selected")
# These keep their name even if their descendants repeat it.
_ALWAYS_NAMED = (
    aria_roles.LANDMARKS | aria_roles.DIALOGS | aria_roles.TABLES | {"columnheader", "figure", "group", "rowheader"}
)


def format_node(
    node: SnapshotNode, ax_node: AXNode, placeholder: str, metadata: DomMetadata, page_url: str
) -> Sequence[SnapshotNode]:
    """The nodes that replace `node`, whose children are already formatted."""
    role, name, text = node.role, node.name, node.text
    children = [_collapse_whitespace(child) for child in node.children if not _duplicates_name(child, name)]
    if role == "popup":
        return [
            descendant
            for child in get_select_options(node)
            for descendant in child.walk()
            if descendant.role == "option"
        ]
    if not name and role in ("form", "img"):
        role = "generic" if role == "form" or not (children or node.interactive) else role
    if not ax_node.role and children and all(child.role == "row" for child in children):  # Chromium ignores a <tbody>.
        role = "rowgroup"
    is_wrapper = role == "generic" and not (name or node.interactive or node.extents)
    if is_wrapper and (not children or (len(children) == 1 and children[0].role != "text")):
        return children
    if text and node.interactive:
        children = [child for child in children if child.role == "option"]
        text = "" if children else text
    if len(children) == 1 and children[0].role == "text" and children[0].text.casefold() == name.casefold():
        children = []
    if ax_node.name_source_ids == (ax_node.id,) and role not in _ALWAYS_NAMED and any(map(_is_structural, children)):
        name = ""
    if placeholder:
        value = [SnapshotNode(node.key, "text", text=text, part=-2)] if text else []
        text, children = "", [SnapshotNode(node.key, "/placeholder", text=placeholder, part=-1), *value, *children]
    if node.url:
        children.insert(0, SnapshotNode(node.key, "/url", text=_to_relative_url(node.url, page_url), part=-1))
    if not text and len(children) == 1 and children[0].role == "text":
        text, children = children[0].text, []
    states = tuple(
        sorted((state for state in node.states if not state.startswith(_OMITTED_STATES)), key=_get_state_order)
    )
    if metadata.clickable or metadata.has_pointer_cursor or role == "link":
        states += ("cursor=pointer",)
    hint = "" if node.name or text or not node.interactive else node.hint
    omitted_states = tuple(state for state in node.states if state not in states)
    formatted = replace(
        node,
        role=role,
        name=name,
        text=text,
        states=states,
        children=children,
        hint=hint,
        url="",
        has_ref=True,
        omitted_states=omitted_states,
    )
    return (formatted,)


def _to_relative_url(url: str, page_url: str) -> str:
    """Shorten same-document and `file:` URLs. `NodeRenderer` removes the origin from the others."""
    base_url, separator, fragment = url.partition("#")
    if separator and base_url == page_url.partition("#")[0]:
        return separator + fragment
    return url.removeprefix("file://") if page_url.startswith("file:") else url


def _collapse_whitespace(node: SnapshotNode) -> SnapshotNode:
    is_collapsed = node.role != "text" or (text := " ".join(node.text.split())) == node.text
    return node if is_collapsed else replace(node, text=text)


def _duplicates_name(node: SnapshotNode, name: str) -> bool:
    return bool(name) and node.role == "generic" and node.text == name and not (node.name or node.interactive)


def _is_structural(node: SnapshotNode) -> bool:
    return node.role != "text" and (node.role != "generic" or bool(node.children))


def _get_state_order(state: str) -> int:
    kind = state.partition("=")[0]
    return _STATE_ORDER.index(kind) if kind in _STATE_ORDER else -1
