import re

import pytest

from protocol_fixtures.snapshots import CASES, get_snapshot_path, render_snapshot


@pytest.mark.parametrize("case", CASES, ids="-".join)
async def test_a_recorded_tree_renders_as_expected(case):
    """After a deliberate change, run `python -m protocol_fixtures.snapshots`."""
    assert await render_snapshot(*case) == get_snapshot_path(*case).read_text(encoding="utf-8")


@pytest.mark.parametrize("case", CASES, ids="-".join)
async def test_invariants_of_every_format(case):
    text = await render_snapshot(*case)
    refs = re.findall(r"\[ref=(\w+)\]", text)
    assert refs and len(refs) == len(set(refs))
    assert all(line.lstrip().startswith("- ") for line in text.splitlines())
    assert "tulip" not in text and "Not shown" not in text
