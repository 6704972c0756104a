"""Captures Playwright's AI snapshot as a `ParsedSnapshot`, with each ref resolved to its DOM node."""

import re
import time
from collections.abc import Container, Iterator, Mapping
from importlib.resources import files

from playwright.async_api import CDPSession, Error, Page

from ..errors import EngineError
from ..page.isolated_world import parse_node_reply
from ..protocol import Json
from ..snapshot.snapshot_node import NodeKey
from ..utils import aria_roles
from ..utils.redaction import MASK
from .parsed_snapshot import SHARED_STATES, ParsedSnapshot, Passage, RefEntry

_FIND_REFS_SCRIPT = files(__package__).joinpath("refs.js").read_text(encoding="utf-8")
_WORLD_PREFIX = "__playwright_utility_world"


async def capture_playwright_snapshot(page: Page, document_serials: Mapping[str, int]) -> ParsedSnapshot:
    """`document_serials` maps each frame id to the engine's document serial."""
    start = time.perf_counter()
    snapshot = await page.aria_snapshot(mode="ai", timeout=0)
    seconds = time.perf_counter() - start
    root_nodes = await page.aria_snapshot_json(mode="ai", timeout=0)
    records = await _read_ref_records(page, document_serials)
    entries: dict[NodeKey, RefEntry] = {}
    passages: list[Passage] = []
    # Playwright's `ariaHidden` flag is lost when it omits the wrapper that has it.
    hidden_refs = {ref for ref, (_, record) in records.items() if record["hidden"]}
    for node, aria_hidden in _walk_nodes(root_nodes, hidden_refs):
        if ref := node.get("ref"):
            if ref not in records:
                raise EngineError(f"Playwright's ref {ref} leads to no element. The page may still be changing.")
            key, record = records[ref]
            if record["tag"] == "input type=password" and node.get("text"):
                node["text"], snapshot = MASK, _mask_value(snapshot, ref)
            entries[key] = _create_entry(node, record)
        passages += [
            Passage(node[part], part == "name", aria_hidden) for part in ("name", "placeholder", "text") if part in node
        ]
    return ParsedSnapshot(snapshot, seconds, entries, passages)


def _walk_nodes(root_nodes: list[Json], hidden_refs: Container[str] = ()) -> Iterator[tuple[Json, bool]]:
    """Each node, and whether it is within `aria-hidden`."""
    stack = [(node, False) for node in reversed(root_nodes)]
    while stack:
        node, hidden = stack.pop()
        hidden = hidden or "ariaHidden" in node or node.get("ref", "") in hidden_refs
        yield node, hidden
        children = (
            {"role": "text", "text": item} if isinstance(item, str) else item for item in node.get("children", ())
        )
        stack += reversed([(child, hidden) for child in children])


def _create_entry(node: Json, record: Json) -> RefEntry:
    role = node["role"]
    states = tuple(
        state if node[state] is True else f"{state}={node[state]}" for state in SHARED_STATES if state in node
    )
    selected_names = (option.get("name", "") for option, _ in _walk_nodes([node]) if option.get("selected"))
    value = node.get("text") or next(selected_names, "") if role in aria_roles.VALUE_FIELDS else ""
    operable = role in aria_roles.INTERACTIVE or "cursor" in node or record["operable"]
    # The snapshot omits a name that is computed from the content. The record has it, as `getByRole` does.
    return RefEntry(node["ref"], role, record["name"], states, value, operable, record["tag"])


def _mask_value(snapshot: str, ref: str) -> str:
    """Playwright prints a password, on the field's line or below it."""
    return re.sub(rf"(?m)^( *)(- .*?\[ref={ref}\]).*(\n\1 .*)*", rf"\1\2: {MASK}", snapshot, count=1)


async def _read_ref_records(page: Page, document_serials: Mapping[str, int]) -> dict[str, tuple[NodeKey, Json]]:
    """By ref. Resolving each through a locator would take minutes on a long page."""
    records: dict[str, tuple[NodeKey, Json]] = {}
    for frame in page.frames:
        try:
            session = await page.context.new_cdp_session(frame)
        except Error:  # The frame shares its parent's process, and is read with it.
            continue
        for frame_id, (frame_records, node_ids) in (await _read_utility_worlds(session)).items():
            for record, node_id in zip(frame_records, node_ids, strict=True):
                records[record["ref"]] = (document_serials.get(frame_id, 0), node_id), record
        await session.detach()
    return records


async def _read_utility_worlds(session: CDPSession) -> dict[str, tuple[list[Json], list[int]]]:
    worlds: list[Json] = []
    session.on("Runtime.executionContextCreated", lambda event: worlds.append(event["context"]))
    await session.send("Runtime.enable")
    call = {"expression": _FIND_REFS_SCRIPT, "serializationOptions": {"serialization": "deep", "maxDepth": 1}}
    return {
        world["auxData"]["frameId"]: parse_node_reply(
            await session.send("Runtime.evaluate", {**call, "contextId": world["id"]})
        )
        for world in list(worlds)
        if world["name"].startswith(_WORLD_PREFIX)
    }
