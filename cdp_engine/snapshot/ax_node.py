"""The data of one node: `AXNode` from Chromium's accessibility tree, and `DomMetadata` from the DOM scan."""

from dataclasses import dataclass, field
from typing import Any

from ..utils import aria_roles
from ..utils.redaction import MASK

_BOOLEAN_STATES = ("disabled", "readonly", "required", "selected", "busy")
_ROLES_WITH_LEVEL = ("heading", "row", "treeitem")


@dataclass(slots=True)
class AXNode:
    """`id` is the DOM node's backend id, or negative for a node that has none. An ignored node has no role."""

    id: int
    role: str
    children: tuple[int, ...] = ()
    name: str = ""
    value: str = ""
    states: tuple[str, ...] = ()
    url: str = ""
    focusable: bool = False
    focused: bool = False
    editable: bool = False
    is_control: bool = False  # A native control that has no ARIA role, such as a canvas or a video.
    name_source_ids: tuple[int, ...] = ()  # The nodes whose text forms the name: this node, or its labels.
    placeholder: str = ""
    rendered_name: str = field(default="", compare=False)  # Chromium's name, if the case has been restored.

    @property
    def is_generated(self) -> bool:
        """Whether the node holds CSS generated content, as `::before` and `::after` do."""
        return bool(self.children) and self.children[0] < 0

    @property
    def is_named_from_content(self) -> bool:
        return self.name_source_ids == (self.id,) and self.role in aria_roles.INTERACTIVE


@dataclass(frozen=True, slots=True)
class DomMetadata:
    """What the DOM scan knows about a node and the accessibility tree does not. The fields are the scan's keys.

    With a `role`, the element is usable although the tree hides it. It then replaces its own node (a label with a
    hidden input) or joins the children of `host_id` (`aria-hidden` content). Without one, `name`, `value` and `states`
    supplement those of the `AXNode`.
    """

    display: str = ""
    """The CSS display of an element in a line of text: "inline" or "inline-block". Empty for a block."""
    clickable: bool = False
    """Whether the element appears to handle clicks although it is not a control."""
    has_pointer_cursor: bool = False
    """Whether a control other than a link has `cursor: pointer`."""
    draggable: bool = False
    """Whether the element can be dragged."""
    scrollable: bool = False
    """Whether the element is a scroll container whose content overflows."""
    hint: str = ""
    """An identifier for an element that has no name, such as its test id or icon class."""
    role: str = ""
    """The role of an element that the tree hides, or "text" for hidden text."""
    name: str = ""
    """The name to use if the tree has none, or the content of hidden text."""
    value: str = ""
    """A value that replaces the tree's, such as the visible text of a code editor."""
    states: tuple[str, ...] = ()
    """States that the tree lacks."""
    suppressed_states: tuple[str, ...] = ()
    """States that the tree reports incorrectly."""
    hides_text: bool = False
    """Whether the tree's text in this element is omitted, as in a code editor whose text is reported in `value`."""
    host_id: int = 0
    """For `aria-hidden` content, the id of the ancestor under which it is shown. Otherwise 0."""
    preceding_ids: tuple[int, ...] = ()
    """The ids of the nodes that precede it in `host_id`, nearest first. The tree may lack some."""
    document_order: int = 0
    """Its position among the `aria-hidden` nodes of `host_id`, from 1."""
    starts_block: bool = False
    """Whether a text node starts a block that the tree omits."""
    ends_block: bool = False
    """Whether a text node ends a block that the tree omits."""
    source_text: str = ""
    """The DOM text of a text node whose case `text-transform` changes."""
    is_secret: bool = False
    """Whether it is a password field, masked or revealed, or a field that holds a configured secret."""
    secret_value: str = field(default="", repr=False)
    """The value of a secret field, unless the browser masks it."""
    row_count: int = 0
    """`aria-rowcount`: 0 if absent, -1 if unknown."""
    column_count: int = 0
    """`aria-colcount`: 0 if absent, -1 if unknown."""
    set_size: int = 0
    """`aria-setsize`: 0 if absent, -1 if unknown."""
    row_index: int = 0
    """`aria-rowindex`: 0 if absent."""
    column_index: int = 0
    """`aria-colindex`: 0 if absent."""
    position_in_set: int = 0
    """`aria-posinset`: 0 if absent."""
    column_span: int = 1
    """The number of columns spanned by a cell that has a `column_index`."""
    offset_top: int | None = None
    """The vertical offset of an absolutely positioned item in its parent, in CSS pixels. None for other elements."""
    offset_start: int = 0
    """The horizontal offset of such an item, in the writing direction."""
    rendered_item_count: int = 0
    """The number of rendered rows of a virtualized list that declares no size."""

    @property
    def describes_collection(self) -> bool:
        has_size = self.row_count or self.column_count or self.set_size or self.rendered_item_count
        return bool(
            has_size or self.row_index or self.column_index or self.position_in_set or self.offset_top is not None
        )


NO_METADATA = DomMetadata()


def parse_nodes(raw_nodes: list[dict[str, Any]]) -> list[AXNode]:
    """Parse the nodes of a CDP reply, except inline text boxes, which repeat their parent's text."""
    return [parse_node(raw) for raw in raw_nodes if raw["ignored"] or raw["role"]["value"] != "InlineTextBox"]


def parse_node(raw: dict[str, Any]) -> AXNode:
    node_id = int(raw["nodeId"])
    if raw["ignored"]:
        return AXNode(node_id, "", tuple(map(int, raw.get("childIds", ()))))
    native_role = raw["role"]["value"]
    name = raw["name"].get("value", "") if "name" in raw else ""
    role = aria_roles.FROM_CHROMIUM.get(native_role) or (native_role if native_role[:1].islower() else "generic")
    if role == "text":
        return AXNode(node_id, role, (), name)
    name_source_ids, placeholder = _parse_name_sources(node_id, raw["name"].get("sources", ())) if name else ((), "")
    if native_role.startswith("Layout") or native_role == "Abbr" or (role == "term" and name_source_ids == (node_id,)):
        name = ""  # It would duplicate the content.
    properties = {item["name"]: item["value"].get("value") for item in raw.get("properties", ())}
    focusable = bool(properties.get("focusable")) and role != "document"
    editable = properties.get("editable") if role in aria_roles.FIELDS or (focusable and role == "generic") else None
    is_leaf = native_role in aria_roles.CHROMIUM_LEAVES or editable == "plaintext"
    return AXNode(
        node_id,
        role,
        () if is_leaf else tuple(map(int, raw.get("childIds", ()))),
        name,
        _parse_value(raw["value"].get("value"), properties) if "value" in raw else "",
        aria_roles.ROLELESS_CONTROL_STATES.get(native_role, ())
        + (_parse_states(role, properties) if properties else ()),
        properties.get("url") or "",
        focusable,
        bool(properties.get("focused")) and role != "document",
        bool(editable),
        native_role in aria_roles.ROLELESS_CONTROL_STATES,
        name_source_ids,
        placeholder,
    )


def _parse_name_sources(node_id: int, sources: list[dict[str, Any]]) -> tuple[tuple[int, ...], str]:
    """The ids of the nodes whose text forms the name, and the placeholder if the name supersedes one."""
    name_source_ids: tuple[int, ...] = ()
    for source in sources:
        if "value" not in source:
            continue
        if source.get("superseded"):
            if source["type"] == "placeholder":
                return name_source_ids, source["value"].get("value", "")
        elif source["type"] == "contents":
            return (node_id,), ""
        elif source["type"] == "relatedElement":
            related = (source.get("nativeSourceValue") or source.get("attributeValue", {})).get("relatedNodes", ())
            name_source_ids = tuple(item["backendDOMNodeId"] for item in related)
    return name_source_ids, ""


def _parse_value(value: object, properties: dict[str, Any]) -> str:
    if isinstance(value, int | float):  # Chromium stores these in single precision.
        return str(properties.get("valuetext") or (value if isinstance(value, int) else f"{value:.7g}"))
    text = "" if value == "\n" else str(value or "")  # An empty editor holds a line break.
    return MASK if text and not text.strip("•") else text  # The mask also hides a password's length.


def _parse_states(role: str, properties: dict[str, Any]) -> tuple[str, ...]:
    states = []
    for name in ("checked", "pressed"):
        if (value := properties.get(name)) in ("true", "mixed"):
            states.append(name if value == "true" else f"{name}=mixed")
    states += [state for state in _BOOLEAN_STATES if properties.get(state)]
    if (expanded := properties.get("expanded")) or (expanded is not None and role != "combobox"):
        states.append("expanded" if expanded else "expanded=false")
    if properties.get("invalid", "false") != "false":
        states.append("invalid")
    if role in _ROLES_WITH_LEVEL and "level" in properties:
        states.append(f"level={properties['level']}")
    return tuple(states)
