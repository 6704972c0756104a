import pytest
from click.testing import CliRunner

from cdp_engine.cli import main
from cdp_engine.launcher.executables import find_browsers
from cdp_engine.launcher.host import Host

pytestmark = pytest.mark.usefixtures("temporary_root")


def test_install_downloads_only_without_a_browser_or_with_force(linux_host, catalogue_url, mock_server, monkeypatch):
    monkeypatch.setattr(Host, "current", lambda: linux_host)
    result = CliRunner().invoke(main, ["install", "--force", "--catalogue", catalogue_url])
    installed = [
        executable.path for executable in find_browsers(linux_host) if executable.source == "Chrome for Testing"
    ]
    assert sorted(path.name for path in installed) == ["chrome", "chrome-headless-shell"]
    assert all(path.with_name("Current").resolve() == path and str(path) in result.stdout for path in installed)
    assert "chrome 140.0.1.2" in result.stderr

    mock_server.requests.clear()
    assert CliRunner().invoke(main, ["install", "--catalogue", catalogue_url]).exit_code == 0
    assert mock_server.requests == []


@pytest.mark.parametrize("script", ["echo Chromium 120.0.1.2", "# exec /snap/bin/chromium"])
def test_an_outdated_browser_or_a_snap_does_not_prevent_an_install(
    script, linux_host, catalogue_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(Host, "current", lambda: linux_host)
    monkeypatch.setattr(
        "cdp_engine.launcher.executables._is_executable_file",
        lambda path: path.is_relative_to(tmp_path) and path.is_file(),
    )
    (tmp_path / "chromium").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "chromium").chmod(0o755)
    assert "Chrome for Testing: " in CliRunner().invoke(main, ["install", "--catalogue", catalogue_url]).stdout
