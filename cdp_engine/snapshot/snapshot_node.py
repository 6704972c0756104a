"""The snapshot tree. Nodes are never mutated, so consecutive snapshots share their unchanged subtrees."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from ..utils import aria_roles
from .extent import Extent

type NodeKey = tuple[int, int]
"""A document's serial number and a node's id in it."""

# Bit flags of a node. Their union over a subtree lets a traversal skip it.
URGENT = 1  # A dialog, an alert or an invalid field.
HEADING = 2
CONTROL = 4  # A field or a button.
INTERACTIVE = 8
FOCUS = 16
MAIN = 32
UNREAD = 64  # A placeholder for nodes that have not been fetched.
REF = 128
FORM = 256
TEXT_FIELD = 512
PERIPHERAL_LANDMARK = 1024  # A header, footer, sidebar or navigation.
TEXT = 2048  # Has a name or text.
VIRTUALIZED = 4096  # Has `extents`.
ADOPTED = 8192  # See `has_adopted_children`.

_ROLE_FLAGS = {
    **dict.fromkeys(aria_roles.FIELDS | {"button"}, CONTROL),
    **dict.fromkeys(aria_roles.DIALOGS | {"alert"}, URGENT),
    **dict.fromkeys(("textbox", "searchbox", "combobox"), CONTROL | TEXT_FIELD),
    **dict.fromkeys(("banner", "complementary", "contentinfo", "navigation"), PERIPHERAL_LANDMARK),
    "form": FORM,
    "heading": HEADING,
    "main": MAIN,
    "unread": UNREAD,
}


@dataclass(slots=True, eq=False)
class SnapshotNode:
    """One line of the snapshot.

    `text` is a control's value or the node's only content. A text run has its container's `key` and a `part` number.
    """

    key: NodeKey
    role: str
    name: str = ""
    text: str = ""
    states: tuple[str, ...] = ()
    children: Sequence[SnapshotNode] = ()
    hint: str = ""
    url: str = ""
    interactive: bool = False
    has_ref: bool = False
    focused: bool = False
    part: int = 0
    extents: tuple[Extent, ...] = ()  # The dimensions of a collection that are not fully rendered.
    has_adopted_children: bool = False  # Display order has moved nodes here from another parent.
    omitted_states: tuple[str, ...] = ()  # States that the format omits from views. Diffs include them.
    unread_document: int = 0  # For a frame whose content is unknown, the serial of its document.
    flags: int = field(init=False)
    subtree_flags: int = field(init=False)
    node_count: int = field(init=False)
    size: int = field(init=False)  # A lower bound on the subtree's rendered length, in characters.
    _content: str | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        flags = _ROLE_FLAGS.get(self.role, 0)
        if self.has_ref:
            flags |= REF | (INTERACTIVE if self.interactive else 0)
        if self.name or self.text:
            flags |= TEXT
        if self.focused:
            flags |= FOCUS
        if "invalid" in self.states:
            flags |= URGENT
        if self.extents:
            flags |= VIRTUALIZED
        if self.has_adopted_children:
            flags |= ADOPTED
        self.flags = flags
        node_count, size = 1, len(self.role) + len(self.name) + len(self.text) + 3
        for child in self.children:
            flags |= child.subtree_flags
            node_count += child.node_count
            size += child.size
        self.subtree_flags, self.node_count, self.size = flags, node_count, size

    @property
    def is_unread(self) -> bool:
        """Whether none of the node's content has been fetched."""
        return self.subtree_flags & (UNREAD | TEXT | INTERACTIVE) == UNREAD

    @property
    def content(self) -> str:
        """The names and text of the subtree, without the values of its fields."""
        if self._content is None:
            pairs = ((node.name, "" if node.role in aria_roles.FIELDS else node.text) for node in self.walk())
            self._content = " ".join(text for pair in pairs for text in pair if text)
        return self._content

    def walk(self) -> Iterator[SnapshotNode]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)


type NodePath = tuple[SnapshotNode, ...]
"""A node's ancestors from the root down, then the node."""


def walk_paths(path: NodePath, flags: int = 0) -> Iterator[NodePath]:
    """Yield `path` and the path of each descendant. With `flags`, skip subtrees that have none of them."""
    stack = [path]
    while stack:
        path = stack.pop()
        yield path
        stack += [(*path, child) for child in reversed(path[-1].children) if not flags or child.subtree_flags & flags]


def find_path(root: SnapshotNode, key: NodeKey, ancestors: Container[NodeKey], part: int = 0) -> NodePath | None:
    """The path to the node with `key` and `part`. Only `ancestors`, which must include `key`, are traversed."""
    stack: list[NodePath] = [(root,)]
    while stack:
        path = stack.pop()
        if path[-1].key == key and path[-1].part == part:
            return path
        children = path[-1].children
        stack += [(*path, child) for child in children if child.key in ancestors or child.subtree_flags & ADOPTED]
    return None


def find_enclosing_row(path: NodePath) -> SnapshotNode | None:
    """The nearest row or list item in `path`, including its last node."""
    return next((node for node in reversed(path) if node.role in aria_roles.ROWS), None)


def find_container(path: NodePath) -> NodePath | None:
    """The path to the nearest ancestor that identifies a location: a row, dialog, alert, frame or named node."""
    for end in range(len(path) - 1, 1, -1):
        node = path[end - 1]
        if (
            node.role in aria_roles.ROWS
            or node.role in aria_roles.DIALOGS
            or node.role in ("alert", "iframe")
            or node.name
        ):
            return path[:end]
    return None
