"""The elements that a locator matches."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from ...errors import InvalidInput
from ...injected import api
from ...locators.model import Locator, LocatorPart
from ...snapshot.ax_node import AXNode, DomMetadata
from ...snapshot.ax_tree_cache import AXTreeCache
from ...snapshot.builder import get_displayed_role
from ...utils.text import quote_text, truncate
from ...utils.text_match import compile_name_predicate, normalize_text
from ..accessibility.document import Document
from ..page import Page

type Match = tuple[Document, int]

_MAX_MATCH_COUNT = 10_000
_MAX_AX_MATCH_COUNT = 200


async def find_matches(page: Page, locator: Locator) -> list[Match]:
    """Match as Playwright does. If a role locator matches none or several, the accessibility tree decides."""
    document, matches = page.tree.main, list[int]()
    for enters_frame, group in groupby(locator.parts, lambda part: part.kind == "frame"):
        if not enters_frame:
            parts = list(group)
            matches = await query_document(document, parts)
            if len(matches) != 1 and any(part.kind == "role" for part in parts):
                matches = _filter_accessible(document.ax_cache, matches) or await _query_with_ax_roles(document, parts)
        elif len(matches) != 1:
            break
        elif (content := page.tree.get_content_document(document, matches[0])) and not content.is_unresponsive:
            document, matches = content, []
        else:
            return []
    return [(document, node_id) for node_id in matches]


async def query_document(document: Document, parts: Sequence[LocatorPart]) -> list[int]:
    """Return the node ids that Playwright would match within `document`."""
    return await _run_query(document, parts, {})


async def _run_query(
    document: Document, parts: Sequence[LocatorPart], ax_matches: dict[LocatorPart, list[int]]
) -> list[int]:
    node_ids = [node_id for part_ids in ax_matches.values() for node_id in part_ids]
    handles = await document.world.get_temporary_handles(node_ids)
    serialized_parts = [
        asdict(part) | {"axMatchIndexes": [node_ids.index(node_id) for node_id in ax_matches.get(part, ())]}
        for part in parts
    ]
    result, result_ids = await document.world.call(api.query_locator(serialized_parts, _MAX_MATCH_COUNT, *handles))
    if result["isInvalid"]:
        text = parts[0].value if len(parts) == 1 and parts[0].kind == "css" else Locator(tuple(parts))
        raise InvalidInput(f"{quote_text(truncate(str(text), 200))} is no ref, valid selector or locator.")
    return [result_ids[index] for index in result["matches"]]


def _filter_accessible(ax_cache: AXTreeCache, matches: list[int]) -> list[int]:
    """Prefer the nodes in the accessibility tree. Playwright also matches inert ones behind a modal dialog."""
    return [node_id for node_id in matches if node_id in ax_cache.nodes and ax_cache.nodes[node_id].role] or matches


async def _query_with_ax_roles(document: Document, parts: Sequence[LocatorPart]) -> list[int]:
    """A role and name copied from a snapshot must match even where Playwright computes different ones."""
    ax_matches = {part: _find_ax_matches(document.ax_cache, part) for part in parts if part.kind == "role"}
    ax_matches = {part: matches for part, matches in ax_matches.items() if 0 < len(matches) <= _MAX_AX_MATCH_COUNT}
    return await _run_query(document, parts, ax_matches) if ax_matches else []


def _find_ax_matches(ax_cache: AXTreeCache, part: LocatorPart) -> list[int]:
    matches_name = compile_name_predicate(part.name, exact=part.exact)

    def matches_part(node: AXNode | DomMetadata) -> bool:
        return matches_name(normalize_text(node.name)) and all(
            f"level={value}" in node.states if state == "level" else (state in node.states) == bool(value)
            for state, value in part.states
        )

    matches = [
        node.id
        for node in ax_cache.nodes.values()
        if node.role and get_displayed_role(node) == part.value and node.id > 0 and matches_part(node)
    ]
    return matches + [
        node_id
        for node_id, metadata in ax_cache.metadata.items()
        if metadata.role == part.value and matches_part(metadata)
    ]
