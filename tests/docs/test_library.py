"""The library as its guide shows it."""

import re
import subprocess
import sys
from pathlib import Path

import cdp_engine
from tests.support import PROJECT_ROOT


def test_public_errors_share_one_root():
    public = [getattr(cdp_engine, name) for name in cdp_engine.__all__]
    errors = [item for item in public if isinstance(item, type) and issubclass(item, Exception)]
    assert errors and all(issubclass(error, cdp_engine.EngineError) for error in errors)


def test_the_guide_names_all_that_is_public():
    guide = (PROJECT_ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert [name for name in cdp_engine.__all__ if not re.search(rf"\b{name}\b", guide)] == []


def test_the_reference_is_current():
    generated = subprocess.check_output(
        [sys.executable, PROJECT_ROOT / "scripts/library_reference.py"], encoding="utf-8"
    )
    assert generated == (PROJECT_ROOT / "docs/library-reference.md").read_text(encoding="utf-8")


def test_the_guides_example_prints_what_it_says(tmp_path):
    guide = (PROJECT_ROOT / "docs/library.md").read_text(encoding="utf-8")
    code, output = re.search(r"```python\n(.*?)```\s+```\n(.*?)```", guide, re.DOTALL).groups()
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True).stdout == output


def test_the_snapshot_command_takes_a_file_and_explains_a_missing_one(tmp_path):
    (tmp_path / "my page.html").write_text("<h1>Relatório</h1><meta charset=utf-8>", encoding="utf-8")
    command = [Path(sys.executable).with_name("cdp-engine"), "snapshot"]
    shown = subprocess.run([*command, "my page.html"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert shown.stdout == '- heading "Relatório" [level=1] [ref=e1]\n'
    missing = subprocess.run([*command, "absent.html"], cwd=tmp_path, capture_output=True, text=True)
    assert (missing.returncode, missing.stderr) == (1, "Error: There is no file absent.html.\n")
