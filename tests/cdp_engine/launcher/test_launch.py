import asyncio
import os
import signal
import tempfile
import threading
from pathlib import Path

import anyio
import psutil
import pytest

from cdp_engine.errors import LaunchError, TargetGone
from cdp_engine.launcher import launch as launch_module
from cdp_engine.launcher import process as process_module
from cdp_engine.launcher.connect import connect_browser
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host
from cdp_engine.launcher.options import BrowserOptions
from cdp_engine.launcher.profiles import acquire_profile
from tests.support.raw_cdp import (
    evaluate_in_new_page,
    get_process_tree,
    have_exited,
    open_connection,
    open_page_session,
)
from tests.support.waiting import wait_until

pytestmark = pytest.mark.usefixtures("temporary_root")


def write_fake_browser(directory, script):
    path = directory / "fake browser"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(params=["pipe", "port"])
def transport_kind(request, monkeypatch):
    """The port is what Windows uses."""
    if request.param == "port":
        monkeypatch.setattr(Host, "can_pass_pipes", False)


@pytest.fixture
def full_browser_path():
    """Unlike the headless shell, it makes a socket among the temporary files."""
    return choose_browser(BrowserOptions(), Host.current(), headless=False).path


@pytest.mark.usefixtures("transport_kind")
async def test_an_isolated_browser_starts_empty_and_leaves_nothing(temporary_root):
    async with open_connection() as browser:
        assert (browser.kind, browser.shares_disk, browser.headless, browser.profile_dir) == (
            "launched",
            True,
            True,
            None,
        )
        assert (await browser.connection.root.send("Target.getTargets"))["targetInfos"] == []
        assert await evaluate_in_new_page(browser, "matchMedia('(hover: hover) and (pointer: fine)').matches")
        processes = get_process_tree(browser.pid)
    await browser.close()
    await wait_until(lambda: have_exited(processes), 20)
    assert list(temporary_root.iterdir()) == []


async def test_the_full_browser_leaves_no_temporary_files(temporary_root, full_browser_path):
    async with open_connection(executable_path=full_browser_path):
        assert any(path.is_socket() for path in temporary_root.glob("*/SingletonSocket"))
    assert list(temporary_root.iterdir()) == []


@pytest.mark.parametrize("profile", [None, "work"])
@pytest.mark.parametrize("length", [50, 150])
async def test_a_long_tmpdir_works_and_is_left_empty(profile, length, temporary_root, full_browser_path, monkeypatch):
    directory = Path(f"{temporary_root}/x".ljust(length, "x"))
    directory.mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    async with open_connection(executable_path=full_browser_path, profile=profile) as browser:
        assert await evaluate_in_new_page(browser, "1 + 1") == 2
        user_data_dir = browser.profile_dir or next(directory.iterdir())
        socket_path = (user_data_dir / "SingletonSocket").readlink()
        assert socket_path.resolve().is_relative_to(directory)
    assert list(directory.iterdir()) == []
    assert socket_path.is_relative_to(directory) or not socket_path.parents[2].exists()


async def test_the_event_loop_runs_while_an_exit_code_is_awaited(tmp_path, monkeypatch):
    """The process closes its pipe, and exits only after a task on the event loop has created a file."""
    monkeypatch.setattr(process_module, "_EXIT_STATUS_TIMEOUT", 20)
    closed, release = tmp_path / "closed", tmp_path / "release"
    script = f"exec 3<&- 4>&-; touch {closed}; until [ -e {release} ]; do sleep 0.02; done; exit 5"
    launch = asyncio.create_task(connect_browser(BrowserOptions(executable_path=write_fake_browser(tmp_path, script))))
    await wait_until(closed.exists)
    for _ in range(10):  # Enough iterations for the transport to read the end of the pipe.
        await asyncio.sleep(0)
    release.touch()
    with pytest.raises(LaunchError, match="exit code was 5"):
        await launch


async def test_an_outdated_browser_is_refused_by_name(full_browser_path, temporary_root, monkeypatch):
    monkeypatch.setattr("cdp_engine.launcher.versions.MIN_MAJOR_VERSION", 9999)
    with pytest.raises(
        LaunchError, match=rf"{full_browser_path} is \w+/[\d.]+, and Chromium 9999 or newer is required"
    ):
        await connect_browser(BrowserOptions(executable_path=full_browser_path, headless=True))
    assert list(temporary_root.iterdir()) == []


async def test_a_snap_that_cannot_open_the_profile_is_explained(tmp_path):
    script = "# exec /snap/bin/chromium\necho 'Failed to create a ProcessSingleton' >&2; exit 21"
    with pytest.raises(LaunchError, match=r"is a snap.*cdp-engine install") as raised:
        await connect_browser(BrowserOptions(executable_path=write_fake_browser(tmp_path, script), profile="work"))
    assert "Another browser" not in str(raised.value)


async def test_paths_and_single_switches_may_be_strings(tmp_path, full_browser_path):
    options = {"executable_path": str(full_browser_path), "user_data_dir": str(tmp_path / "profile")}
    async with open_connection(
        **options, args="--user-agent=One switch", ignore_default_args="--mute-audio"
    ) as browser:
        assert (browser.user_agent, browser.profile_dir) == ("One switch", tmp_path / "profile")
        assert "--mute-audio" not in " ".join(psutil.Process(browser.pid).cmdline())


@pytest.mark.usefixtures("transport_kind")
async def test_a_cookie_outlives_an_ordinary_shutdown():
    cookie = {"name": "login", "value": "yes", "url": "http://127.0.0.1/", "expires": 4e9}
    async with open_connection(profile="work") as browser:
        await browser.connection.root.send("Storage.setCookies", {"cookies": [cookie]})
    async with open_connection(profile="work") as browser:
        reply = await browser.connection.root.send("Storage.getCookies")
    assert [cookie["value"] for cookie in reply["cookies"]] == ["yes"]


@pytest.mark.usefixtures("transport_kind")
async def test_a_failed_start_gives_the_exit_code_stderr_and_advice(tmp_path, temporary_root):
    with pytest.raises(
        LaunchError, match=r"(?s)exit code was 7.*No usable sandbox!.*apparmor\.d.*fake browser.*userns,.*--no-sandbox"
    ):
        await connect_browser(
            BrowserOptions(executable_path=write_fake_browser(tmp_path, "echo 'No usable sandbox!' >&2; exit 7"))
        )
    assert list(temporary_root.iterdir()) == []


async def test_an_unresponsive_browser_times_out(tmp_path):
    with pytest.raises(LaunchError, match=r"did not answer in 0\.1 s"):
        await connect_browser(
            BrowserOptions(executable_path=write_fake_browser(tmp_path, "sleep 60"), launch_timeout=0.1)
        )


async def test_a_cancelled_launch_leaves_nothing(tmp_path, temporary_root):
    before = set(psutil.Process().children())
    executable = write_fake_browser(tmp_path, f"touch {tmp_path}/started; sleep 60")
    async with anyio.create_task_group() as task_group:
        task_group.start_soon(connect_browser, BrowserOptions(executable_path=executable))
        await wait_until((tmp_path / "started").exists)
        task_group.cancel_scope.cancel()
    assert set(psutil.Process().children()) <= before
    assert list(temporary_root.iterdir()) == []


async def test_a_cancelled_close_still_finishes(temporary_root):
    async with open_connection() as browser:
        close_task = asyncio.create_task(browser.close())
        await asyncio.sleep(0)
        close_task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await close_task
        assert not psutil.pid_exists(browser.pid)
        assert list(temporary_root.iterdir()) == []


async def test_pending_commands_fail_with_the_exit_signal():
    async with open_connection() as browser:
        tab = await open_page_session(browser)
        pending = tab.send("Runtime.evaluate", {"expression": "new Promise(() => {})", "awaitPromise": True})
        os.kill(browser.pid, signal.SIGKILL)
        with pytest.raises(TargetGone, match="killed by signal 9"):
            await pending


async def test_the_last_stderr_lines_are_an_attribute_of_the_exit_error(tmp_path):
    with pytest.raises(LaunchError, match="Its last output:\n  first\n  second") as raised:
        script = "echo first >&2; echo second >&2; exit 7"
        await connect_browser(BrowserOptions(executable_path=write_fake_browser(tmp_path, script)))
    cause = raised.value.__cause__
    assert cause.reason == "The browser process ended. Its exit code was 7."
    assert cause.browser_output == ("first", "second")


async def test_cancellation_while_the_profile_is_being_locked_leaks_nothing(temporary_root, monkeypatch):
    """Also shows that the event loop runs meanwhile."""
    locked, may_return = threading.Event(), threading.Event()

    def acquire_and_block(options):
        profile = acquire_profile(options)
        locked.set()
        assert may_return.wait(20)
        return profile

    monkeypatch.setattr("cdp_engine.launcher.launch.acquire_profile", acquire_and_block)
    launch_task = asyncio.create_task(connect_browser(BrowserOptions(headless=True)))
    await wait_until(locked.is_set)
    launch_task.cancel()
    may_return.set()
    with pytest.raises(asyncio.CancelledError):
        await launch_task
    assert list(temporary_root.iterdir()) == []


async def test_requests_go_through_the_proxy(mock_server):
    async with open_connection(proxy_server=mock_server.url, proxy_bypass="<-loopback>") as browser:
        await (await open_page_session(browser)).send("Page.navigate", {"url": f"{mock_server.url}/page"})
    assert f"{mock_server.url}/page" in [
        path for _, path, _ in mock_server.requests
    ]  # Only a proxy is sent a whole URL.


async def test_a_browser_that_is_slow_to_write_its_profile_is_not_killed(tmp_path, full_browser_path):
    marker = tmp_path / "written"
    wrapper = write_fake_browser(tmp_path, f"'{full_browser_path}' \"$@\"\nsleep 3\ntouch '{marker}'")
    async with open_connection(executable_path=wrapper, user_data_dir=tmp_path / "profile"):
        pass
    assert marker.exists()


async def test_a_hung_browser_with_a_persistent_profile_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(launch_module, "_GRACEFUL_EXIT_TIMEOUT", 3600)
    with anyio.fail_after(60):
        async with open_connection(user_data_dir=tmp_path / "profile") as browser:
            process = psutil.Process(browser.pid)
            process.suspend()
    assert have_exited([process])
