from pathlib import Path

from tests.mcp_server.backend.workspace.helpers import create_workspace, write_file


async def test_a_file_is_created_in_its_own_directory_so_that_it_inherits_the_acl(tmp_path, monkeypatch):
    moves, replace = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda source, target: moves.append(source) or replace(source, target))
    path = await write_file(create_workspace(tmp_path), "out/page.yml")
    assert [source.parent for source in moves] == [path.parent]
