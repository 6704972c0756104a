"""Record the traffic again from a real Chromium: `python -m protocol_fixtures.record`.

It sends plain commands of its own, not the engine's, so the recordings outlast changes to the engine.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from unittest.mock import patch

from cdp_engine import BrowserOptions, EngineError
from cdp_engine.launcher.connect import connect_browser
from cdp_engine.page.session_manager import AUTO_ATTACH
from cdp_engine.protocol import Connection, Json, Session, codec
from protocol_fixtures import snapshots
from protocol_fixtures.replay import FIXTURES_DIRECTORY
from tests.support.site import Site

_PORT = "8000"  # Stands for the site's port in the pages and the recordings.
_LATE_EVENT_DELAY = 0.5


class ScenarioDriver:
    """The operations that a scenario performs in its tab."""

    def __init__(self, connection: Connection, site: Site, lines: list[bytes]) -> None:
        self.connection, self.site, self._lines = connection, site, lines
        self.sessions: list[Session] = []

    async def open_tab(self) -> None:
        self.target = await self.connection.root.send("Target.createTarget", {"url": "about:blank"})
        self.connection.root.on("Target.attachedToTarget", self._initialize_session)
        await self.connection.root.send("Target.attachToTarget", {**self.target, "flatten": True})
        await self.evaluate("0")  # A round trip, so that the initialization commands have been handled.

    async def navigate(self, url: str) -> None:
        loaded = asyncio.Event()
        with self.sessions[0].listen("Page.loadEventFired", lambda _: loaded.set()):
            await self.sessions[0].send("Page.navigate", {"url": url})
            await loaded.wait()

    async def evaluate(self, expression: str) -> None:
        await self.sessions[0].send("Runtime.evaluate", {"expression": expression, "awaitPromise": True})

    async def navigate_frame(self, frame: str, url: str) -> None:
        await self.evaluate(f"new Promise(done => {{ {frame}.onload = () => done(); {frame}.src = '{url}' }})")

    async def fetch_ax_trees(self) -> None:
        for session in self.sessions:
            tree = (await session.send("Page.getFrameTree"))["frameTree"]
            for frame in (tree["frame"], *(child["frame"] for child in tree.get("childFrames", ()))):
                await session.send("Accessibility.getFullAXTree", {"frameId": frame["id"]})
                owner = session.parent if frame is tree["frame"] else session
                if owner and "parentId" in frame:
                    await owner.send("DOM.getFrameOwner", {"frameId": frame["id"]})

    async def add_mark(self, name: str) -> None:
        await asyncio.sleep(_LATE_EVENT_DELAY)
        self._lines.append(f"# {name}".encode())

    def _initialize_session(self, event: Json) -> None:
        session = self.connection.sessions[event["sessionId"]]
        self.sessions.append(session)
        session.on("Target.attachedToTarget", self._initialize_session)
        session.send("Page.enable")
        session.send("Page.getFrameTree")
        session.send("Page.setLifecycleEventsEnabled", {"enabled": True})
        session.send("Target.setAutoAttach", AUTO_ATTACH)
        session.send("Runtime.runIfWaitingForDebugger")


type Scenario = Callable[[ScenarioDriver], Awaitable[None]]


def create_page_scenario(page: str) -> Scenario:
    async def scenario(driver: ScenarioDriver) -> None:
        await driver.navigate(f"{driver.site.url}/{page}")
        await driver.fetch_ax_trees()

    return scenario


async def swap_frames(driver: ScenarioDriver) -> None:
    same_site, cross_site = driver.site.url, driver.site.other_url
    await driver.navigate(f"{same_site}/frames")
    await driver.add_mark("loaded")
    await driver.navigate_frame("near", f"{cross_site}/leaf")
    await driver.add_mark("moved out")
    await driver.navigate_frame("far", f"{same_site}/leaf?back")
    await driver.add_mark("moved in")
    await driver.evaluate("near.remove(); location.hash = 'part'")
    await driver.add_mark("removed")
    await driver.navigate(f"{cross_site}/leaf")
    await driver.add_mark("left")


async def provoke_failures(driver: ScenarioDriver) -> None:
    [tab], root = driver.sessions, driver.connection.root
    tab.send("Runtime.evaluate", {"expression": "new Promise(() => {})", "awaitPromise": True})
    tab.send("Runtime.evaluate", {"expression": "new Promise(done => setTimeout(done, 99, 1))", "awaitPromise": True})
    tab.send("Runtime.evaluate", {"expression": "'half \\ud83d'"})
    with suppress(EngineError):
        await tab.send("DOM.describeNode", {"backendNodeId": 0})
    await driver.add_mark("answered")
    await root.send("Target.closeTarget", driver.target)
    await driver.add_mark("closed")


async def record_scenario(name: str, scenario: Scenario, connection: Connection, site: Site) -> None:
    lines: list[bytes] = []
    encode, decode = codec.encode, codec.decode

    def encode_and_record(message: Json) -> bytes:
        lines.append(b"> " + encode(message))
        return encode(message)

    def decode_and_record(raw: bytes) -> object:
        lines.append(b"< " + raw)
        return decode(raw)

    with patch.object(codec, "encode", encode_and_record), patch.object(codec, "decode", decode_and_record):
        driver = ScenarioDriver(connection, site, lines)
        await driver.open_tab()
        await scenario(driver)
    text = re.sub(rf":{_get_port(site)}\b".encode(), f":{_PORT}".encode(), b"\n".join(lines) + b"\n")
    (FIXTURES_DIRECTORY / "traffic" / f"{name}.cdp").write_bytes(text)


def _get_port(site: Site) -> str:
    return site.url.rpartition(":")[2]


async def main() -> None:
    scenarios = {
        **{page: create_page_scenario(page) for page in snapshots.PAGES},
        "swaps": swap_frames,
        "failures": provoke_failures,
    }
    with Site() as site:
        for page in (FIXTURES_DIRECTORY / "pages").iterdir():
            site.add(page.read_text(encoding="utf-8").replace(_PORT, _get_port(site)), f"/{page.stem}")
        for name, scenario in scenarios.items():
            browser = await connect_browser(BrowserOptions(headless=True))
            try:
                await asyncio.wait_for(record_scenario(name, scenario, browser.connection, site), 30)
            finally:
                await browser.close()
    await snapshots.write_snapshots()


if __name__ == "__main__":
    asyncio.run(main())
