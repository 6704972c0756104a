"""Random sequences of calls on one tab. No call may fail, and every click must take effect and be reported.

Usage: python -m tests.cdp_engine.page.accessibility.sequences COUNT [SEED]
"""

import asyncio
import random
import sys
from dataclasses import replace

from cdp_engine import Browser, BrowserOptions
from tests.support.agent import find_ref
from tests.support.site import Site

PAGE = """<button id=count value=0 onclick="textContent = 'Counted ' + ++value">Counted 0</button>
<input id=note aria-label=Note><a id=stay href=/empty?status=204>Stay</a>
<a id=jump href=#end>Jump</a><button id=ask onclick="alert('Hello')">Ask</button>
<button id=redraw onclick="rows.innerHTML += ''">Redraw</button>
<iframe src="FRAME"></iframe><div id=rows style="font-size:4px">ROWS</div><p id=end>The end</p>"""
# The delay between calls is a random input: a call arrives before, during or after prefetching and throttling.
CALL_DELAYS = 0, 0, 0, 0.02, 0.3


class CallSequence:
    def __init__(self, tab, site, seed):
        self.tab, self.random, self.calls = tab, random.Random(seed), []
        self.urls = [
            site.add(
                PAGE.replace("ROWS", "<p>Item <a href=/item>view</a>" * row_count).replace("FRAME", f"{host}/?body=In")
            )
            for row_count in (5, 1200)
            for host in (site.url, site.other_url)
        ]

    async def run(self, count):
        await self.open_page()
        steps = [
            self.open_page,
            self.click_counter,
            self.click_counter,
            self.read_page,
            self.capture_page,
            self.change_emulation,
            self.run_action,
            self.revisit_page,
        ]
        for _ in range(count):
            step = self.random.choice(steps)
            self.calls.append(step.__name__)
            try:
                await step()
            except Exception as error:
                error.add_note(f"Last calls: {', '.join(self.calls[-12:])}")
                raise
            await asyncio.sleep(self.random.choice(CALL_DELAYS))

    async def open_page(self):
        await self._await_navigation(self.tab.navigate(self.random.choice(self.urls)))

    async def revisit_page(self):
        async def navigate_and_go_back():
            await self.tab.navigate("about:blank")
            await self.tab.go_back()

        await self._await_navigation(self._call_random(reload=self.tab.reload, back=navigate_and_go_back))

    async def click_counter(self):
        self.click_count += 1
        await self.tab.click(self.counter_ref)
        assert f"Counted {self.click_count}" in (await self.tab.report(refresh=False)).text

    async def read_page(self):
        tab = self.tab
        assert "The end" in await self._call_random(
            whole=lambda: tab.snapshot(budget=None),
            find=lambda: tab.find("The end"),
            part=lambda: tab.snapshot("#end"),
            markdown=tab.markdown,
        )

    async def capture_page(self):
        tab = self.tab
        assert await self._call_random(
            full=lambda: tab.screenshot(full_page=True), element=lambda: tab.screenshot("#end"), pdf=tab.pdf
        )

    async def change_emulation(self):
        emulation = replace(self.tab.emulation, viewport=(self.random.randrange(600, 1300), 720))
        await self.tab.emulate(replace(emulation, media=self.random.choice(("", "print"))))

    async def run_action(self):
        tab = self.tab

        async def accept_dialog():
            assert (await tab.click("#ask")).dialog
            await tab.handle_dialog(True)

        await self._call_random(
            type=lambda: tab.type("#note", "text"),
            scroll=lambda: tab.scroll("down"),
            stay=lambda: tab.click(self.stay_ref),
            jump=lambda: tab.click("#jump"),
            redraw=lambda: tab.click("#redraw"),
            accept_dialog=accept_dialog,
            check=lambda: tab.verify_text("The end"),
        )
        if self.random.random() < 0.7:
            await tab.report(refresh=False)

    def _call_random(self, **calls):
        self.calls[-1] += f" {(name := self.random.choice(list(calls)))}"
        return calls[name]()

    async def _await_navigation(self, navigation):
        await navigation
        view = (await self.tab.report(refresh=False)).text
        if "Counted 0" not in view or "Stay" not in view:  # The scroll position was restored.
            view = await self.tab.find(regex="Counted|Stay")
        self.click_count, self.counter_ref, self.stay_ref = 0, find_ref(view, "Counted 0"), find_ref(view, "Stay")


async def main(count, seed=1):
    async with await Browser.open(BrowserOptions(headless=True)) as browser:
        with Site() as site:
            await CallSequence(await (await browser.new_context()).new_tab(), site, seed).run(count)
    print(f"{count} calls with no failure")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
