"""Just enough CDP and process inspection to test a browser connection without the rest of the engine."""

from contextlib import asynccontextmanager, suppress

import psutil

from cdp_engine.launcher.connect import connect_browser
from cdp_engine.launcher.options import BrowserOptions


@asynccontextmanager
async def open_connection(**options):
    browser = await connect_browser(BrowserOptions(**{"headless": True, **options}))
    try:
        yield browser
    finally:
        await browser.close()


async def open_page_session(browser):
    root = browser.connection.root
    target = await root.send("Target.createTarget", {"url": "about:blank"})
    attached = await root.send("Target.attachToTarget", {"targetId": target["targetId"], "flatten": True})
    return browser.connection.sessions[attached["sessionId"]]


async def evaluate_in_new_page(browser, expression):
    session = await open_page_session(browser)
    reply = await session.send("Runtime.evaluate", {"expression": expression, "returnByValue": True})
    return reply["result"]["value"]


def get_process_tree(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def have_exited(processes):
    """A zombie counts as exited: a container's init process may never reap it."""

    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_running, processes))
