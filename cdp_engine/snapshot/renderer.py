"""Renders one snapshot node as a line of text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ..utils import aria_roles
from ..utils.text import quote_text, to_single_line, truncate
from .refs import Fold, RefMap, get_node_id
from .snapshot_node import NodeKey, NodePath, SnapshotNode

_MAX_NAME_LENGTH = 200
_MAX_URL_LENGTH = 300
_POINTER_STATE = "cursor=pointer"  # playwright-mcp prints this one after the ref.


@dataclass
class NodeRenderer:
    refs: RefMap
    redact: Callable[[str], str] = str
    urls: bool = False
    origin: str = ""  # Removed from the URLs that start with it.
    boxes: Mapping[NodeKey, str] = field(default_factory=dict)

    def render_node(
        self, path: NodePath, text_limit: int | None = None, offset: int = 0, *, extra_states: tuple[str, ...] = ()
    ) -> str:
        """Render the last node of `path` with no bullet. Text beyond `text_limit` characters from `offset` folds."""
        node = path[-1]
        ref = self.refs.issue_ref(path) if node.has_ref else ""
        if extra_states:
            node = replace(node, states=(*node.states, *extra_states))
        return self._format(
            node, ref, text_limit, offset, lambda end: self.refs.get_ref(Fold(get_node_id(node), offset=end))
        )

    def render_for_measurement(self, node: SnapshotNode, text_limit: int | None = None, offset: int = 0) -> str:
        """Like `render_node` and at least as long, but it assigns no refs."""
        placeholder_ref = "e" * (self.refs.max_ref_length + 2)
        return self._format(
            node, placeholder_ref if node.has_ref else "", text_limit, offset, lambda _: placeholder_ref
        )

    def render_without_ref(self, node: SnapshotNode) -> str:
        """Render `node` with its full text and no ref."""
        return self._format(node, "", None, 0, str)

    def render_summary(self, node: SnapshotNode, ref: str = "", limit: int = 100) -> str:
        """Render `node` and the first `limit` characters of its content on one line."""
        header = node.role + (f" {quote_text(truncate(self.redact(node.name), limit))}" if node.name else "")
        if node.hint:
            header += f" [hint={to_single_line(self.redact(node.hint))}]"
        if ref:
            header += f" [ref={ref}]"
        content = node.text or (" | " if node.role == "row" else " ").join(_get_content_prefix(node, limit))
        return f"{header}: {to_single_line(truncate(self.redact(content), limit))}" if content else header

    def render_container(self, node: SnapshotNode, ref: str, limit: int = 100) -> str:
        """Render `node` as the location of a descendant: by its name, or else by the start of its content."""
        return self.render_summary(SnapshotNode(node.key, node.role, node.name) if node.name else node, ref, limit)

    def _format(
        self, node: SnapshotNode, ref: str, text_limit: int | None, offset: int, get_fold_ref: Callable[[int], str]
    ) -> str:
        header, text = node.role, self.redact(node.text)
        if node.name:
            name = self.redact(node.name)
            if text_limit is not None and len(name) > _MAX_NAME_LENGTH:
                text = f"{name[_MAX_NAME_LENGTH:]} {text}"  # The end of the name folds like any long text.
                name = name[:_MAX_NAME_LENGTH] + "…"
            header += f" {quote_text(name)}"
        for state in node.states:
            if state != _POINTER_STATE:
                header += f" [{state}]"
        for extent in node.extents:
            header += f" [{extent.format_state()}]"
        if node.focused:
            header += " [active]"
        if node.hint:
            header += f" [hint={to_single_line(self.redact(node.hint))}]"
        if ref:
            header += f" [ref={ref}]"
            if _POINTER_STATE in node.states:
                header += f" [{_POINTER_STATE}]"
            if node.key in self.boxes:
                header += f" [box={self.boxes[node.key]}]"
        if self.urls and node.url:
            header += f" [url={to_single_line(truncate(self.shorten_url(self.redact(node.url)), _MAX_URL_LENGTH))}]"
        if node.role == "/url":
            text = self.shorten_url(text)
        if text_limit is not None and len(text) > (end := offset + text_limit):
            fold = f"… {len(text) - end} more characters [ref={get_fold_ref(end)}]"
            return f"{header}: {to_single_line(text[offset:end])}{fold}"
        return f"{header}: {to_single_line(text[offset:])}" if text else header

    def shorten_url(self, url: str) -> str:
        return url[len(self.origin) :] if self.origin and url.startswith(self.origin + "/") else url


def _get_content_prefix(node: SnapshotNode, limit: int) -> list[str]:
    """The content of enough children to fill `limit` characters. A row is identified by its text, not its fields."""
    texts: list[str] = []
    for child in node.children:
        if sum(map(len, texts)) > limit:
            break
        if child.content and not (
            node.role in aria_roles.ROWS and child.role in aria_roles.FIELDS and len(node.children) > 1
        ):
            texts.append(child.content)
    return texts
