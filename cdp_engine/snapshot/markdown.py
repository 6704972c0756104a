"""Converts the nodes of an `AXTreeCache` to Markdown, which has no refs."""

import re
from collections.abc import Callable, Mapping, Sequence

from ..utils import aria_roles
from ..utils.text_match import normalize_text
from .ax_node import NO_METADATA, AXNode
from .ax_tree_cache import AXTreeCache
from .extent import Extent
from .passwords import PasswordMasker
from .virtualization import UNRENDERED_CELL_TEXT, CollectionLayout

_INLINE_MARKERS = {"strong": "**", "emphasis": "*", "code": "`", "deletion": "~~"}
# Private separators, which Chromium never leaves in text: around a block, after a cell, and after a row.
_BLOCK, _CELL, _ROW = "\0", "\x01", "\x02"
_SOFT_SPACE = "\x03"  # A space, where two words would otherwise be joined.
_UNREAD = " (not read) "
_NO_NODE = AXNode(0, "")


def to_markdown(
    ax_cache: AXTreeCache, root_id: int, frames: Mapping[int, str], shorten_url: Callable[[str], str]
) -> str:
    """Convert the subtree at `root_id`. `frames` maps the id of each frame element to the frame's Markdown."""
    if root_id not in ax_cache.nodes:
        return ""
    layout, masker = CollectionLayout(ax_cache), PasswordMasker(ax_cache)
    for ancestor in filter(None, map(ax_cache.nodes.get, reversed([*ax_cache.iter_ancestors(root_id)][1:]))):
        layout.arrange(ancestor)
    nodes = [masker.mask(ax_cache.nodes[root_id])]
    for node in nodes:  # Extended during iteration, so parents precede children.
        if layout.is_needed:
            layout.arrange(node)
        nodes += [masker.mask(ax_cache.nodes[child]) for child in layout.get_children(node) if child in ax_cache.nodes]
    texts: dict[int, str] = {}
    for node in reversed(nodes):
        content = frames.get(node.id) or _join_children(ax_cache, node.id, layout.get_children(node), texts)
        text = _describe_extents(layout.extents.get(node.id, ())) + _convert_node(ax_cache, node, content, shorten_url)
        if node.id != root_id and node.id in layout.spanned_column_counts:
            missing_cells = (UNRENDERED_CELL_TEXT + _CELL) * layout.missing_cell_counts.get(node.id, 0)
            text = missing_cells + text + _CELL * layout.spanned_column_counts[node.id]
        texts[node.id] = text
    return _join_blocks(_describe_extents(layout.get_enclosing_extents(root_id)) + texts[root_id], "\n\n")


def _join_children(ax_cache: AXTreeCache, node_id: int, children: Sequence[int], texts: dict[int, str]) -> str:
    """Concatenate the Markdown of `children`, removing it from `texts`."""
    hidden_ids_by_sibling = ax_cache.group_aria_hidden_nodes(node_id) if node_id in ax_cache.aria_hidden_nodes else {}
    pieces = []
    for child in (0, *children):
        pieces.append(texts.pop(child, "") if child in ax_cache.nodes or not child else _UNREAD)
        if child in hidden_ids_by_sibling:
            pieces.append(_render_aria_hidden(ax_cache, hidden_ids_by_sibling.pop(child)))
    text = "".join(
        [*pieces, *(_render_aria_hidden(ax_cache, remaining) for remaining in hidden_ids_by_sibling.values())]
    )
    if node_id not in ax_cache.aria_hidden_nodes:
        return text
    return re.sub(rf"(?<=\w){_SOFT_SPACE}+(?=\w)", " ", text).replace(_SOFT_SPACE, "")


def _describe_extents(extents: Sequence[Extent]) -> str:
    if not extents:
        return ""
    counts = "; ".join(extent.format_sentence() for extent in extents)
    return f"{_BLOCK}(Incomplete: {counts}. Scroll or page to read the others.){_BLOCK}"


def _render_aria_hidden(ax_cache: AXTreeCache, node_ids: list[int]) -> str:
    """Render visible text and controls that `aria-hidden` excludes from the tree. A focused control is not excluded."""
    pieces = []
    for node_id in node_ids:
        metadata = ax_cache.metadata[node_id]
        text, separator = _flatten(metadata.name), _SOFT_SPACE if metadata.display else _BLOCK
        if metadata.role == "text":
            pieces.append(separator + text + separator)
        elif (text or metadata.value) and not ax_cache.nodes.get(node_id, _NO_NODE).role:
            pieces.append(f" [{text or metadata.role}{': ' + _flatten(metadata.value) if metadata.value else ''}] ")
    return "".join(pieces)


def _convert_node(ax_cache: AXTreeCache, node: AXNode, content: str, shorten_url: Callable[[str], str]) -> str:
    role, name = node.role, normalize_text(node.name)
    metadata = ax_cache.metadata.get(node.id, NO_METADATA)
    if role == "text":
        return _BLOCK * metadata.starts_block + re.sub("[\0-\x02]", "", node.name) + _BLOCK * metadata.ends_block
    if metadata.is_secret:
        return f" [{name or 'textbox'}{': ' + node.value if node.value else ''}] "
    if metadata.hides_text:
        return f"{_BLOCK}```\n{metadata.value}\n```{_BLOCK}" if metadata.value else ""
    if role == "marker":
        return node.name if any(map(str.isalnum, node.name)) else ""
    if role in _INLINE_MARKERS and "\n" not in content and _BLOCK not in content:
        marker = _INLINE_MARKERS[role]
        return re.sub(r"\S(?:.*\S)?", lambda match: f"{marker}{match[0]}{marker}", content)
    if role == "link":
        text = _flatten(content) or name
        return f"[{text}]({shorten_url(node.url)})" if node.url and text else text
    if role == "img":
        return f"![{name}]" if name else ""
    if role in aria_roles.FIELDS or role == "button":
        state = metadata.value or node.value or ", ".join(node.states)
        return f" [{name or _flatten(content) or role}{': ' + state if state else ''}] "
    if role in aria_roles.CELLS:
        return _flatten(content).replace("|", "\\|") + _CELL
    if role == "row":
        return content.replace(_BLOCK, "") + _ROW
    if role in aria_roles.PHRASING or (role in ("", "generic") and (metadata.display or node.is_generated)):
        return content
    return _BLOCK + _convert_block(node, content) + _BLOCK


def _convert_block(node: AXNode, content: str) -> str:
    if node.role == "heading":
        level = next((int(state[6:]) for state in node.states if state.startswith("level=")), 2)
        return f"{'#' * min(level, 6)} {_flatten(content) or normalize_text(node.name)}"
    if node.role == "listitem":
        text = _join_blocks(content, "\n").replace("\n", "\n  ")
        return text if not text or re.match(r"\w+\. ", text) else f"- {text}"
    if node.role == "list":
        return _join_blocks(content, "\n")
    if node.role == "blockquote":
        return "> " + _join_blocks(content, "\n\n").replace("\n", "\n> ")
    if node.role in aria_roles.TABLES:
        return _convert_table(content)
    if node.role == "separator":
        return "---"
    if _BLOCK not in content and re.search(r"\n[ \t]+\S", content):  # Only preformatted text keeps its indentation.
        return "```\n" + content.strip("\n") + "\n```"
    return content


def _convert_table(content: str) -> str:
    lines: list[str] = []
    caption = ""
    for row in content.split(_ROW)[:-1]:
        before, _, row = row.rpartition(_BLOCK)
        caption += before
        cells = row.split(_CELL)[:-1]
        lines.append(f"| {' | '.join(cells)} |")
        if len(lines) == 1:
            lines.append("|" + " --- |" * len(cells))
    return caption + _BLOCK + "\n".join(lines) if lines else content


def _join_blocks(text: str, separator: str) -> str:
    blocks = (block.strip(" \n|") if _CELL in block else block.strip() for block in re.split("[\0\x02]", text))
    return separator.join(block.replace(_CELL, " | ").rstrip(" ") for block in blocks if block)


def _flatten(text: str) -> str:
    return normalize_text(re.sub("[\0-\x02]", " ", text))
