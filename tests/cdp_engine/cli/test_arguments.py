import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdp_engine.cli import main
from cdp_engine.cli.arguments import resolve_page_url

pytestmark = pytest.mark.usefixtures("temporary_root")


@pytest.mark.parametrize("command", ["snapshot about:blank", "compare about:blank", "replay session.json", "doctor"])
def test_every_command_takes_the_launch_options(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = [{"tab": "t1", "action": "navigate", "url": "about:blank"}]
    Path("session.json").write_text(
        json.dumps({"format": "cdp-engine-session", "version": 1, "name": "x", "steps": steps})
    )
    Path("browser").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/switches\n')
    Path("browser").chmod(0o755)
    for flag in ("--sandbox", "--no-sandbox"):
        result = CliRunner().invoke(main, [*command.split(), "--executable-path=browser", flag])
        assert "did not start" in result.output
        assert ("--no-sandbox" in Path("switches").read_text().split()) == (flag == "--no-sandbox")
    assert (
        "msedge-canary is not installed"
        in CliRunner().invoke(main, [*command.split(), "--browser=msedge-canary"]).output
    )


def test_a_url_too_long_for_a_file_name_is_a_url():
    assert resolve_page_url(url := "localhost:8000?q=" + "a" * 300) == url
