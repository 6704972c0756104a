import random

import pytest

from protocol_fixtures.replay import ReplayTransport, load_recording

STEPS = load_recording("swaps")
SAME_SITE, CROSS_SITE = "http://127.0.0.1:8000", "http://localhost:8000"
INNER = (f"{SAME_SITE}/leaf", f"{CROSS_SITE}/middle", "own")
# Each frame's URL, its parent's, and whether it has a session of its own.
EXPECTED = {
    "loaded": {
        (f"{SAME_SITE}/leaf", f"{SAME_SITE}/frames", "shared"),
        (f"{CROSS_SITE}/middle", f"{SAME_SITE}/frames", "own"),
        INNER,
    },
    "moved out": {
        (f"{CROSS_SITE}/leaf", f"{SAME_SITE}/frames", "own"),
        (f"{CROSS_SITE}/middle", f"{SAME_SITE}/frames", "own"),
        INNER,
    },
    "moved in": {
        (f"{CROSS_SITE}/leaf", f"{SAME_SITE}/frames", "own"),
        (f"{SAME_SITE}/leaf?back", f"{SAME_SITE}/frames", "shared"),
    },
    "removed": {(f"{SAME_SITE}/leaf?back", f"{SAME_SITE}/frames#part", "shared")},
    "left": set(),
}


def get_frame_layout(frames):
    pairs = [(frame, frames.get(frame.parent_id)) for frame in frames if frame is not frames.main]
    return {(frame.url, parent.url, "shared" if frame.session is parent.session else "own") for frame, parent in pairs}


def is_target_event(entry):
    return entry.message.get("method", "").startswith("Target.")


def create_interleaving(seed):
    """Processes race, so sessions may overtake each other between attach and detach events."""

    def reorder(entries):
        entries, generator = list(entries), random.Random(seed)
        for _ in range(30 * len(entries)):
            index = generator.randrange(len(entries) - 1)
            pair = entries[index : index + 2]
            if len({entry.message.get("sessionId") for entry in pair}) == 2 and not any(map(is_target_event, pair)):
                entries[index : index + 2] = pair[::-1]
        return entries

    return reorder


def move_swaps_first(entries):
    """The old process may detach a frame before the browser announces the new one."""
    swaps = [entry for entry in entries if entry.message.get("params", {}).get("reason") == "swap"]
    entries = list(entries)
    for swap in swaps:
        frame_id = swap.message["params"]["frameId"]
        attaches = [entry for entry in entries if entry.message.get("method") == "Target.attachedToTarget"]
        for attach in [entry for entry in attaches if entry.message["params"]["targetInfo"]["targetId"] == frame_id]:
            entries.remove(swap)
            entries.insert(entries.index(attach), swap)
    return entries


def move_frame_trees_last(entries):
    return sorted(entries, key=lambda entry: "frameTree" in entry.message.get("result", ()))


ORDERS = {
    "as recorded": list,
    "swap first": move_swaps_first,
    "trees last": move_frame_trees_last,
    **{f"interleaved {seed}": create_interleaving(seed) for seed in range(8)},
}


@pytest.mark.parametrize("reorder", ORDERS.values(), ids=ORDERS)
async def test_frames_are_tracked_through_process_swaps(reorder):
    replay = ReplayTransport()
    for step, expected in EXPECTED.items():
        await replay.play(reorder(STEPS[step]))
        assert get_frame_layout(replay.frames) == expected, step
        assert all(frame.is_loaded and not frame.navigation for frame in replay.frames), step
    assert replay.frames.main.url == f"{CROSS_SITE}/leaf"


async def test_a_serial_lasts_exactly_as_long_as_its_document():
    replay, survivors, before = ReplayTransport(), [], set()
    for step in EXPECTED:
        await replay.play(STEPS[step])
        serials = {frame.serial for frame in replay.frames}
        survivors.append(len(serials & before))
        before = serials
    assert survivors == [0, 3, 2, 2, 0]
