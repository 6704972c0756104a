"""Captures the engine's full-page snapshot as a `ParsedSnapshot`."""

import re
import time

from ..browser.tab import Tab
from ..snapshot.snapshot_node import SnapshotNode
from ..utils import aria_roles
from ..utils.text_match import normalize_text
from .parsed_snapshot import SHARED_STATES, ParsedSnapshot, Passage, RefEntry


async def capture_engine_snapshot(tab: Tab) -> ParsedSnapshot:
    start = time.perf_counter()
    snapshot = await tab.snapshot(budget=None)
    seconds = time.perf_counter() - start
    # The rendered text is what is measured, so a ref counts only if it appears there.
    rendered_refs = {tab.page.refs.resolve(ref): ref for ref in re.findall(r"\[ref=(e\d+)\]", snapshot)}
    nodes = list(tab.page.tree.root.walk())
    entries = {
        node.key: _create_entry(tab, node, rendered_refs[node.key])
        for node in nodes
        if node.has_ref and node.key in rendered_refs
    }
    passages = [Passage(text) for node in nodes if node.role != "/url" for text in (node.name, node.text, node.hint)]
    return ParsedSnapshot(snapshot, seconds, entries, passages)


def _create_entry(tab: Tab, node: SnapshotNode, ref: str) -> RefEntry:
    states = sorted(state for state in node.states if state.split("=")[0] in SHARED_STATES and "=false" not in state)
    return RefEntry(
        ref,
        node.role,
        node.name or _get_name_from_content(tab, node),
        tuple(states),
        _get_value(node),
        node.interactive,
    )


def _get_name_from_content(tab: Tab, node: SnapshotNode) -> str:
    """A name that the snapshot omits because it is computed from the content. Playwright's entries include these."""
    document = tab.page.tree.get_document(node.key[0])
    ax_node = document.ax_cache.nodes.get(node.key[1]) if document else None
    return normalize_text(ax_node.name) if ax_node and ax_node.name_source_ids == (ax_node.id,) else ""


def _get_value(node: SnapshotNode) -> str:
    if node.role not in aria_roles.VALUE_FIELDS:
        return ""
    selected_names = (option.name for option in node.walk() if option.role == "option" and "selected" in option.states)
    child_text = "".join(child.text for child in node.children if child.role == "text")
    return " ".join((node.text or child_text or next(selected_names, "")).split())
