"""Reverts CSS `text-transform` in names: Chromium reports "LOG OUT", but locators and assertions need "Log out"."""

from collections.abc import Iterable, Iterator

from .ax_node import NO_METADATA, AXNode
from .ax_tree_cache import AXTreeCache


def restore_source_case(ax_cache: AXTreeCache, nodes: list[AXNode]) -> None:
    """Restore the DOM's case in the names of `nodes`, in place, so that all readers of `ax_cache` agree."""
    is_transformed = bool(nodes) and any(metadata.source_text for metadata in ax_cache.metadata.values())
    for node in nodes:
        if node.rendered_name:
            node.name, node.rendered_name = node.rendered_name, ""
        if is_transformed and node.name and (sources := (node.id,) if node.role == "text" else node.name_source_ids):
            texts = list(_iter_source_texts(ax_cache, sources))
            if any(has_transform for _, has_transform in texts):
                node.name, node.rendered_name = _replace_words(node.name, (text for text, _ in texts)), node.name


def _iter_source_texts(ax_cache: AXTreeCache, root_ids: tuple[int, ...]) -> Iterator[tuple[str, bool]]:
    """Yield the DOM text of each text node under `root_ids` in order, and whether CSS changes its case."""
    stack = list(reversed(root_ids))
    while stack:
        node_id = stack.pop()
        if source_text := ax_cache.metadata.get(node_id, NO_METADATA).source_text:
            yield source_text, True
        elif node := ax_cache.nodes.get(node_id):
            if node.role == "text":
                yield node.rendered_name or node.name, False
            stack += [child for child in reversed(node.children) if ax_cache.parents.get(child) == node_id]


def _replace_words(rendered_name: str, texts: Iterable[str]) -> str:
    """Replace the words of `rendered_name` by those of `texts`. A word that differs by more than case is skipped."""
    lowered = rendered_name.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    pieces, position = [], 0
    for word in (word for text in texts for word in text.split()):
        variants = ((rendered_name, word.upper()), (lowered, word.replace("İ", "i").lower()))  # ß is rendered as SS.
        if matches := [
            (start, len(variant)) for text, variant in variants if (start := text.find(variant, position)) >= 0
        ]:
            start, length = min(matches)
            pieces += [rendered_name[position:start], word]
            position = start + length
    return "".join(pieces) + rendered_name[position:]
