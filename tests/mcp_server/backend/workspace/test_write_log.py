import os

import pytest

from cdp_engine import InvalidInput
from tests.mcp_server.backend.workspace.helpers import create_workspace, write_file


async def test_a_written_file_is_replaceable_across_restarts_until_its_content_changes(tmp_path):
    path = await write_file(create_workspace(tmp_path), "page.yml", "one")
    await write_file(create_workspace(tmp_path), "page.yml", "two")
    status = path.stat()
    path.write_text("own")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(InvalidInput, match="has changed since"):
        await write_file(create_workspace(tmp_path), "page.yml")
    assert path.read_text() == "own"


async def test_the_write_log_is_compacted_without_losing_current_entries(tmp_path, monkeypatch):
    monkeypatch.setattr("mcp_server.backend.workspace.write_log._COMPACTION_SIZE", 1000)
    workspace = create_workspace(tmp_path)
    await write_file(workspace, "first.txt")
    for index in range(50):
        await write_file(workspace, "second.txt", str(index))
    assert (workspace.output_dir / ".cdp-engine-writes").stat().st_size <= 1000
    assert (await write_file(create_workspace(tmp_path), "first.txt", "again")).read_text() == "again"
