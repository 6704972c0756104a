"""Write the expected snapshots again from the recordings, with no browser: `python -m protocol_fixtures.snapshots`."""

import asyncio
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from cdp_engine.page.frame_manager import Frame
from cdp_engine.snapshot.ax_node import parse_nodes
from cdp_engine.snapshot.ax_tree_cache import AXTreeCache
from cdp_engine.snapshot.builder import SnapshotBuilder, SnapshotFormat
from cdp_engine.snapshot.refs import RefMap
from cdp_engine.snapshot.renderer import NodeRenderer
from cdp_engine.snapshot.snapshot_node import SnapshotNode
from cdp_engine.snapshot.truncation import UNLIMITED, Scope, TruncatedView
from protocol_fixtures.replay import FIXTURES_DIRECTORY, ReplayTransport, load_recording

PAGES = ("article", "form", "frames")
CASES: list[tuple[str, SnapshotFormat]] = list(itertools.product(PAGES, get_args(SnapshotFormat)))


def get_snapshot_path(page: str, snapshot_format: SnapshotFormat) -> Path:
    return FIXTURES_DIRECTORY / "snapshots" / f"{page}.{snapshot_format}.txt"


async def render_snapshot(page: str, snapshot_format: SnapshotFormat) -> str:
    replay = ReplayTransport()
    await replay.play(load_recording(page)["end"])
    trees, owners = replay.get_results("Accessibility.getFullAXTree"), replay.get_results("DOM.getFrameOwner")

    def build_nodes(frame: Frame) -> Sequence[SnapshotNode]:
        ax_cache = AXTreeCache()
        ax_cache.replace(parse_nodes(trees[frame.id]["nodes"]))
        inner = {owners[child.id]["backendNodeId"]: build_nodes(child) for child in replay.frames.get_children(frame)}
        return SnapshotBuilder(ax_cache, frame.serial, snapshot_format).build(inner)

    root = SnapshotNode((0, 0), "document", children=build_nodes(replay.frames.main))
    view = TruncatedView(Scope((root,)), NodeRenderer(RefMap()), UNLIMITED)
    view.show_all()
    return view.render() + "\n"


async def write_snapshots() -> None:
    for case in CASES:
        get_snapshot_path(*case).write_text(await render_snapshot(*case), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    asyncio.run(write_snapshots())
