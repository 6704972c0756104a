import ctypes
import os
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest

from cdp_engine.launcher.watchdog import WindowsJob
from tests.support import PROJECT_ROOT
from tests.support.raw_cdp import get_process_tree, have_exited
from tests.support.waiting import wait_until_sync

pytestmark = pytest.mark.usefixtures("temporary_root")

BUSY_BROWSER_SCRIPT = """
import asyncio, sys
from tests.support.raw_cdp import open_connection, open_page_session

async def main():
    async with open_connection(profile=sys.argv[1] or None) as browser:
        tab = await open_page_session(browser)
        await tab.send("Runtime.enable")
        spinning = asyncio.Event()
        tab.on("Runtime.consoleAPICalled", lambda _: spinning.set())
        tab.send("Runtime.evaluate", {"expression": "console.log(1); for (;;);"})
        await spinning.wait()
        print(browser.pid, "httpx" in sys.modules or "websockets" in sys.modules, flush=True)
        await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


@pytest.mark.parametrize(
    ("exit_cause", "profile"), [("stdin", ""), ("SIGTERM", ""), ("SIGKILL", "work"), ("SIGKILL while frozen", "")]
)
def test_no_process_outlives_its_owner(exit_cause, profile, temporary_root):
    command = [sys.executable, "-c", BUSY_BROWSER_SCRIPT, profile]
    with subprocess.Popen(command, cwd=PROJECT_ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as owner:
        browser_pid, loaded_network_libraries = owner.stdout.readline().split()
        processes = get_process_tree(owner.pid)
        if "frozen" in exit_cause:
            os.kill(int(browser_pid), signal.SIGSTOP)
        if exit_cause != "stdin":
            owner.send_signal(signal.Signals[exit_cause.split()[0]])
    wait_until_sync(lambda: have_exited(processes), 20)
    wait_until_sync(lambda: not list(temporary_root.glob("cdp-engine-*")), 20)
    assert loaded_network_libraries == "False"


def test_a_windows_job_kills_the_browser_when_it_closes():
    kernel32 = Mock(**{"CreateJobObjectW.return_value": 11, "OpenProcess.return_value": 22})
    job = WindowsJob(1234, kernel32)
    _, information_class, limits, size = kernel32.SetInformationJobObject.call_args.args
    assert (information_class, limits.contents.flags) == (9, 0x2000)
    assert size == 144 or ctypes.sizeof(ctypes.c_void_p) == 4
    assert [handle.value for handle in kernel32.AssignProcessToJobObject.call_args.args] == [11, 22]
    job.kill()
    assert [call.args[0].value for call in kernel32.CloseHandle.call_args_list] == [22, 11]
