import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cdp_engine.errors import LaunchError
from cdp_engine.launcher.options import BrowserOptions
from cdp_engine.launcher.profiles import acquire_profile, list_profiles, remove_abandoned_profiles
from tests.support.raw_cdp import open_connection

pytestmark = pytest.mark.usefixtures("temporary_root")


def test_concurrent_launches_on_the_default_profile_get_distinct_profiles():
    with ThreadPoolExecutor(8) as pool:
        profiles = list(pool.map(acquire_profile, [BrowserOptions(profile="default")] * 8))
    assert sorted(profile.name for profile in profiles) == list_profiles()
    assert list_profiles() == ["default", *(f"default-{number}" for number in range(2, 9))]
    assert [profile.name for profile in profiles if not profile.notice] == ["default"]
    for profile in profiles:
        profile.release()
    assert acquire_profile(BrowserOptions(profile="default")).name == "default"


async def test_a_fallback_profile_is_reported_in_a_notice():
    async with open_connection(profile="default") as first, open_connection(profile="default") as second:
        assert (first.profile_name, first.notices) == ("default", [])
        assert second.profile_dir.name == "default-2"
        assert "default-2" in second.notices[0]


@pytest.mark.parametrize("by_name", [True, False])
def test_a_chosen_profile_is_private_exclusive_and_kept(by_name, tmp_path):
    options = BrowserOptions(profile="work") if by_name else BrowserOptions(user_data_dir=tmp_path / "my profile")
    held = acquire_profile(options)
    with pytest.raises(LaunchError, match="already in use"):
        acquire_profile(options)
    held.release()
    assert held.directory.stat().st_mode & 0o777 == 0o700


def test_chromiums_own_lock_counts_only_while_its_process_lives(tmp_path):
    options = BrowserOptions(user_data_dir=tmp_path)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as holder:
        (tmp_path / "SingletonLock").symlink_to(f"{os.uname().nodename}-{holder.pid}")
        with pytest.raises(LaunchError, match="already in use"):
            acquire_profile(options)
    assert acquire_profile(options).directory == tmp_path


def test_a_file_is_rejected_as_user_data_dir(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LaunchError, match="cannot be used"):
        acquire_profile(BrowserOptions(user_data_dir=tmp_path / "file"))


def test_only_abandoned_temporary_profiles_are_removed(temporary_root):
    script = "import os, cdp_engine.launcher.profiles as p; held = p.acquire_profile(p.BrowserOptions()); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    in_use = acquire_profile(BrowserOptions())
    assert len(list(temporary_root.iterdir())) == 2
    remove_abandoned_profiles()
    assert list(temporary_root.iterdir()) == [in_use.directory]


@pytest.mark.parametrize("pid", [os.getpid(), 4_000_000], ids=["live here", "not live here"])
def test_a_lock_from_another_host_is_named_with_its_fix(pid):
    options = BrowserOptions(profile="default")
    profile = acquire_profile(options)
    lock_path = profile.directory / "SingletonLock"
    lock_path.symlink_to(f"old-container-{pid}")
    assert acquire_profile(options).name == "default-2"  # While its owner runs, it is merely in use.
    profile.release()
    with pytest.raises(LaunchError, match=f"process {pid} on another host, old-container.*delete {lock_path}"):
        acquire_profile(options)
    lock_path.unlink()
    assert acquire_profile(options).name == "default"
