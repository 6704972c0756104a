from pathlib import Path

import pytest

from cdp_engine.launcher.executables import Executable
from cdp_engine.launcher.host import Host
from cdp_engine.launcher.options import BrowserOptions
from cdp_engine.launcher.switches import get_launch_switches


def get_switches(*, is_root=False, system="linux", **options):
    host = Host(system, "x86_64", Path(), {}, is_root)
    return get_launch_switches(
        BrowserOptions(**options), Executable(Path("chrome"), "chrome"), Path(), host, headless=True
    )


@pytest.mark.parametrize(
    ("is_root", "sandbox", "is_disabled"),
    [(False, None, False), (True, None, True), (False, False, True), (True, True, False)],
)
def test_the_sandbox_is_off_only_for_root_or_when_asked(is_root, sandbox, is_disabled):
    assert ("--no-sandbox" in get_switches(is_root=is_root, sandbox=sandbox)) is is_disabled


def test_args_extend_and_ignore_default_args_remove_default_switches():
    result = get_switches(args=("--disable-features=Mine",), ignore_default_args=("--mute-audio",))
    [features] = [switch for switch in result if switch.startswith("--disable-features=")]
    assert {"Mine", "PaintHolding"} <= set(features.partition("=")[2].split(","))
    assert "--mute-audio" not in result


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("linux", "HttpsFirstBalancedModeAutoEnable"),
        ("mac", "MacAppCodeSignClone"),
        ("windows", "TcpPortRandomizationWin"),
    ],
)
def test_features_that_break_automation_are_disabled(system, expected):
    [features] = [switch for switch in get_switches(system=system) if switch.startswith("--disable-features=")]
    assert expected in features.partition("=")[2].split(",")


def test_a_windows_browser_neither_relaunches_nor_profiles_itself():
    expected = {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "--disable-stack-profiler"}
    assert expected <= set(get_switches(system="windows"))
