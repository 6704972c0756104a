import os
import tempfile
from pathlib import Path

import pytest

from cdp_engine import InvalidInput
from tests.mcp_server.backend.workspace.helpers import create_workspace, write_file


async def test_output_goes_to_a_private_temporary_directory_if_the_root_is_unusable(
    tmp_path, short_tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(short_tmp_path))
    tmp_path.chmod(0o500)
    read_only = Path("/proc") if os.geteuid() == 0 else tmp_path  # Permissions do not stop root.
    for root in (read_only, Path("/")):
        path = await write_file(create_workspace(root), None)
        assert path.parent.parent == short_tmp_path.resolve()
        assert path.parent.stat().st_mode & 0o077 == 0
    with pytest.raises(InvalidInput, match="outside the workspace"):
        create_workspace(Path("/")).resolve(str(tmp_path / "file"))
