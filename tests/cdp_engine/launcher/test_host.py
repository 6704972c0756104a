import pytest

from cdp_engine.launcher.channels import CHANNELS
from cdp_engine.launcher.host import Host


@pytest.mark.parametrize(
    ("system", "directory", "has_display", "can_pass_pipes"),
    [
        ("linux", ".config/google-chrome", False, True),
        ("mac", "Library/Application Support/Google/Chrome", True, True),
        ("windows", "AppData/Local/Google/Chrome/User Data", True, False),
    ],
)
def test_directories_and_capabilities_of_each_system(system, directory, has_display, can_pass_pipes, tmp_path):
    host = Host(system, "x86_64", tmp_path, {})
    assert CHANNELS["chrome"].get_user_data_dir(host) == tmp_path / directory
    assert (host.has_display, host.can_pass_pipes) == (has_display, can_pass_pipes)
