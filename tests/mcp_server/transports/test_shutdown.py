import signal
from itertools import product

import pytest

from tests.support.raw_cdp import get_process_tree
from tests.support.servers import find_browser_processes, is_alive, start_raw_client, wait_for_request
from tests.support.waiting import wait_until


@pytest.mark.parametrize(
    ("phase", "termination"), [*product(["a call", "a launch"], ["stdin", "SIGTERM", "SIGKILL"]), ("a freeze", "stdin")]
)
async def test_no_process_outlives_the_server(phase, termination, tmp_path, short_tmp_path, site):
    stuck = tmp_path / "stuck"
    stuck.write_text("#!/bin/sh\nsleep 300 &\nwait\n")
    stuck.chmod(0o700)
    flags = {"a call": ["--isolated"], "a launch": ["--isolated", f"--executable-path={stuck}"], "a freeze": []}
    with start_raw_client(tmp_path, "--headless", *flags[phase], env={"TMPDIR": str(short_tmp_path)}) as client:
        client.start_call("navigate", url=f"{site.url}/?delay=60000")
        if phase == "a launch":
            await wait_until(lambda: any(process.name() == "sleep" for process in get_process_tree(client.process.pid)))
        else:
            await wait_for_request(site, "/?delay=60000")
        processes = get_process_tree(client.process.pid)
        if phase == "a freeze":
            find_browser_processes(tmp_path)[0].suspend()
        client.process.stdin.close() if termination == "stdin" else client.process.send_signal(
            signal.Signals[termination]
        )
        await wait_until(lambda: not any(map(is_alive, processes)))
    assert list(short_tmp_path.glob("cdp-engine-profile-*")) == []
