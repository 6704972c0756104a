from dataclasses import replace
from pathlib import Path

import pytest

from cdp_engine.errors import LaunchError
from cdp_engine.launcher import executables
from cdp_engine.launcher.executables import Executable, choose_browser, find_browsers
from cdp_engine.launcher.host import Host
from cdp_engine.launcher.options import BrowserOptions

SHELL = ".cache/ms-playwright/chromium_headless_shell-1200/chrome-linux/headless_shell"

FULL = ".cache/ms-playwright/chromium-1200/chrome-linux64/chrome"

TESTING_APP = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"


@pytest.fixture
def create_host(tmp_path, monkeypatch):
    """Create a host whose only executables are the given paths under its home directory."""
    monkeypatch.setattr(
        executables, "_is_executable_file", lambda path: path.is_relative_to(tmp_path) and path.is_file()
    )

    def create(system, *programs):
        for program in programs:
            (tmp_path / program).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / program).touch()
        return Host(system, "x86_64", tmp_path, {"PATH": str(tmp_path / "bin"), "PROGRAMFILES": str(tmp_path / "PF")})

    return create


def write_version_script(path, major_version):
    path.write_text(f"#!/bin/sh\necho Chromium {major_version}.0.7000.1 built on Debian 12\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("system", "program"),
    [
        ("linux", "bin/google-chrome"),
        ("linux", "bin/chromium-browser"),
        ("linux", ".cache/puppeteer/chrome/linux-140.0.1.2/chrome-linux64/chrome"),
        ("mac", "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        ("mac", f"Library/Caches/ms-playwright/chromium-1200/chrome-mac-arm64/{TESTING_APP}"),
        ("windows", "PF/Google/Chrome/Application/chrome.exe"),
        ("windows", "PF/Microsoft/Edge/Application/msedge.exe"),
        ("windows", "AppData/Local/ms-playwright/chromium-1200/chrome-win64/chrome.exe"),
    ],
)
def test_a_browser_is_found_where_its_system_puts_it(system, program, create_host, tmp_path):
    assert [executable.path for executable in find_browsers(create_host(system, program))] == [tmp_path / program]


@pytest.mark.parametrize(
    ("options", "headless", "expected"),
    [
        ({}, True, SHELL),
        ({}, False, FULL),
        ({"profile": "work"}, True, FULL),
        ({"channel": "chrome"}, False, FULL),
        ({"channel": "chromium"}, True, SHELL),
    ],
)
def test_the_shell_is_for_isolated_headless_sessions(options, headless, expected, create_host, tmp_path):
    host = create_host("linux", SHELL, FULL, FULL.replace("1200", "999"))
    assert choose_browser(BrowserOptions(**options), host, headless=headless).path == tmp_path / expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "cdp-engine install"),
        ({"channel": "msedge"}, "msedge is not installed"),
        ({"executable_path": Path("absent")}, "absent is not an executable"),
    ],
)
def test_a_missing_browser_is_named(options, message, create_host):
    with pytest.raises(LaunchError, match=message):
        choose_browser(BrowserOptions(**options), create_host("linux", SHELL), headless=False)


@pytest.mark.parametrize("variable", ["SYSTEMDRIVE", "HOMEDRIVE"])
def test_edge_is_found_without_the_program_files_variables(variable, create_host, tmp_path):
    program = "Program Files (x86)/Microsoft/Edge/Application/msedge.exe"
    host = replace(create_host("windows", program), environ={variable: str(tmp_path)})
    assert find_browsers(host) == [Executable(tmp_path / program, "msedge")]


@pytest.mark.parametrize(
    ("shell_version", "chrome_version", "options", "expected"),
    [(148, 149, {}, "bin/google-chrome"), (149, 156, {}, SHELL), (149, 148, {"channel": "chrome"}, SHELL)],
)
def test_an_outdated_browser_is_skipped(shell_version, chrome_version, options, expected, create_host, tmp_path):
    host = create_host("linux", SHELL, "bin/google-chrome")
    write_version_script(tmp_path / SHELL, shell_version)
    write_version_script(tmp_path / "bin/google-chrome", chrome_version)
    assert choose_browser(BrowserOptions(**options), host, headless=True).path == tmp_path / expected


def test_outdated_browsers_are_named_when_there_is_no_other(create_host, tmp_path):
    host = create_host("linux", SHELL, FULL)
    for program in (SHELL, FULL):
        write_version_script(tmp_path / program, 143)
    with pytest.raises(LaunchError, match=f"older than Chromium 149.*{SHELL}.*{FULL}.*cdp-engine install"):
        choose_browser(BrowserOptions(), host, headless=True)


@pytest.mark.parametrize(
    "outdated_files",
    [
        [".cache/puppeteer/chrome-headless-shell/win64-140.0.1.2/build/chrome-headless-shell.exe"],
        ["PF/Google/Chrome/Application/chrome.exe", "PF/Google/Chrome/Application/140.0.1.2/chrome.dll"],
    ],
)
def test_a_windows_version_is_read_from_file_names(outdated_files, create_host, tmp_path):
    edge = "PF/Microsoft/Edge/Application"
    host = create_host("windows", *outdated_files, f"{edge}/msedge.exe", f"{edge}/148.0.1.2/x", f"{edge}/150.0.1.2/x")
    assert choose_browser(BrowserOptions(), host, headless=True).path == tmp_path / edge / "msedge.exe"


@pytest.mark.parametrize("command", ["bin/chromium", "bin/chromium-browser"])
@pytest.mark.parametrize("channel", [None, "chromium"])
def test_a_snap_is_chosen_last(command, channel, create_host, tmp_path):
    host = create_host("linux", "snap", command, FULL)
    if command == "bin/chromium":
        (tmp_path / command).unlink()
        (tmp_path / command).symlink_to(tmp_path / "snap")
    else:
        (tmp_path / command).write_text('#!/bin/sh\nexec /snap/bin/chromium "$@"\n')
    options = BrowserOptions(profile="work", channel=channel)
    assert choose_browser(options, host, headless=True).path == tmp_path / FULL
    (tmp_path / FULL).unlink()
    assert choose_browser(options, host, headless=True).path == tmp_path / command
