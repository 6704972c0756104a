"""A browser with a window, on a virtual display."""

import asyncio
import os
import shutil
import subprocess

import pytest

from cdp_engine import Browser, BrowserOptions
from tests.support.pixels import BLUE, get_color_runs
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")

# An idle background tab stops presenting frames. No CDP event reports that, and the state's only known symptom is the
# hung capture that this test guards against, so there is no condition to wait for. A sleep that is too short can only
# weaken the test, never fail it.
IDLE_SECONDS = 3


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@pytest.fixture
async def headed_context(display, tmp_path):
    options = BrowserOptions(headless=False, user_data_dir=tmp_path / "profile", env={**os.environ, "DISPLAY": display})
    async with await Browser.open(options) as browser:
        yield await browser.profile_context()


async def test_click_after_print_reaches_its_handler(headed_context, site):
    tab = await headed_context.new_tab()
    await tab.navigate(site.add("<button id=a onclick=print()>Print</button><button id=b onclick=log.push(1)>Go"))
    assert "print dialog was suppressed" in (await tab.click("#a")).notes[0]
    await tab.click("#b")
    assert (await tab.evaluate("log")).value == [1]


async def test_idle_background_tab_is_captured_without_being_activated(headed_context, context, site):
    root = (await headed_context.new_tab()).page.session.connection.root
    await root.send("Target.createTarget", {"url": "about:blank", "background": True})  # As in an attached browser.
    await wait_until(lambda: len(headed_context.tabs) == 2, 30)
    foreground, background = headed_context.tabs
    await background.navigate(site.add("<body style=background:blue>"))
    for _ in range(2):
        await asyncio.sleep(IDLE_SECONDS)
        screenshot = await background.screenshot()
        assert await get_color_runs(context, screenshot.data, 10) == [(BLUE, screenshot.height)]
    await foreground.page.session.send("Emulation.setFocusEmulationEnabled", {"enabled": False})
    assert (await foreground.evaluate("document.visibilityState")).value == "visible"
