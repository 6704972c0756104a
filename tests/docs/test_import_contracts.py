"""The import check that `.ci/run` makes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import PROJECT_ROOT


@pytest.mark.parametrize("package", ["cdp_engine/actions", "mcp_server/tools"])
def test_a_cycle_under_type_checking_fails_the_check(tmp_path, package):
    for name in ("cdp_engine", "mcp_server"):
        shutil.copytree(PROJECT_ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(PROJECT_ROOT / "pyproject.toml", tmp_path)
    (tmp_path / package / "first.py").write_text("from . import second\n")
    (tmp_path / package / "second.py").write_text(
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from . import first\n"
    )
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache", "--no-logo"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 1 and "1 broken" in result.stdout and ".first" in result.stdout, result.stdout
