"""Masks the value of a password field, and the names and values that Chromium derives from it."""

import re
from dataclasses import replace

from ..utils.redaction import MASK
from .ax_node import AXNode
from .ax_tree_cache import AXTreeCache


class PasswordMasker:
    """Valid until `ax_cache` changes. Text that does not derive from a password field is never altered."""

    def __init__(self, ax_cache: AXTreeCache) -> None:
        self._ax_cache = ax_cache
        self._field_ids = {node_id for node_id, metadata in ax_cache.metadata.items() if metadata.is_secret}
        self._patterns_by_ancestor: dict[int, list[str]] = {}
        self._unread_patterns: list[str] = []
        for field_id in self._field_ids:
            node = ax_cache.nodes.get(field_id)
            values = {ax_cache.metadata[field_id].secret_value, node.value if node else ""}
            patterns = [_to_pattern(value) for value in sorted(values, key=len, reverse=True) if value.strip()]
            for ancestor_id in ax_cache.iter_ancestors(field_id):
                self._patterns_by_ancestor.setdefault(ancestor_id, []).extend(patterns)
            if field_id not in ax_cache.parents:
                self._unread_patterns += patterns

    def mask(self, node: AXNode) -> AXNode:
        """`node`, or a copy of it that reveals no password."""
        if not self._field_ids:
            return node
        name = self._mask_text(node.name, node.name_source_ids)
        if node.id in self._field_ids:
            return replace(node, name=name, value=MASK if node.value else "", children=())
        value = self._mask_text(node.value, (node.id,))
        return node if (name, value) == (node.name, node.value) else replace(node, name=name, value=value)

    def _mask_text(self, text: str, source_ids: tuple[int, ...]) -> str:
        patterns = [pattern for source_id in source_ids for pattern in self._patterns_by_ancestor.get(source_id, ())]
        unread_patterns = [pattern for pattern in self._unread_patterns if re.search(pattern, text, re.IGNORECASE)]
        if unread_patterns and self._has_unread_descendant(source_ids):
            patterns += unread_patterns
        for pattern in patterns:
            # Chromium puts spaces around an embedded value, so a short password need not rewrite parts of words.
            text, count = re.subn(rf"(?<!\S){pattern}(?!\S)", MASK, text, flags=re.IGNORECASE)
            if not count:
                text = re.sub(pattern, MASK, text, flags=re.IGNORECASE)
        return text

    def _has_unread_descendant(self, node_ids: tuple[int, ...]) -> bool:
        stack = list(node_ids)
        while stack:
            if not (node := self._ax_cache.nodes.get(stack.pop())):
                return True
            stack += [child for child in node.children if self._ax_cache.parents.get(child) == node.id]
        return False


def _to_pattern(value: str) -> str:
    """Names collapse whitespace, and hold one bullet for each character of a masked value."""
    return "•+" if value == MASK else r"\s+".join(map(re.escape, value.split()))
