"""A step's latency, from sending a call to receiving text that shows its effect, including any second call."""

import re
import statistics
import time
from collections import defaultdict

from benchmarks.harness import CDP_ENGINE, PLAYWRIGHT, format_ms, print_table

ROUNDS = 5
ACTIONS = ("click", "fetch", "type")

# For each server: its tool calls to open, snapshot, click and type, and the pattern of its refs.
_PLAYWRIGHT_DIALECT = {
    "open": lambda url: ("browser_navigate", {"url": url}),
    "snapshot": lambda: ("browser_snapshot", {}),
    "click": lambda ref: ("browser_click", {"target": ref}),
    "type": lambda ref, text: ("browser_type", {"target": ref, "text": text}),
    "ref": r"ref=(\w+)",
}
_DIALECTS = {
    "agent-browser": {
        "open": lambda url: ("agent_browser_open", {"url": url}),
        "snapshot": lambda: ("agent_browser_snapshot", {}),
        "click": lambda ref: ("agent_browser_click", {"selector": f"@{ref}"}),
        "type": lambda ref, text: ("agent_browser_fill", {"selector": f"@{ref}", "text": text}),
        "ref": r"ref=(\w+)",
    },
    "chrome-devtools-mcp": {
        "open": lambda url: ("navigate_page", {"pageId": 1, "url": url}),
        "snapshot": lambda: ("take_snapshot", {"pageId": 1}),
        "click": lambda ref: ("click", {"pageId": 1, "uid": ref, "includeSnapshot": True}),
        "type": lambda ref, text: ("fill", {"pageId": 1, "uid": ref, "value": text, "includeSnapshot": True}),
        "ref": r"uid=(\w+)",
    },
}


class StepTimer:
    def __init__(self, agent, name):
        self.agent, self.dialect, self.refs = agent, _DIALECTS.get(name, _PLAYWRIGHT_DIALECT), {}
        self.samples = defaultdict(list)

    async def call_tool(self, verb, *values):
        result = await self.agent.client.call_tool(*self.dialect[verb](*values))
        text = "\n".join(part.text for part in result.content if part.type == "text")
        assert not result.is_error, text
        return text

    def add_linked_snapshots(self, text):
        linked = re.findall(r"\[Snapshot\]\((.+?)\)", text)
        return text + "".join((self.agent.directory / path).read_text() for path in linked)

    async def measure_step(self, name, effect, verb, *values):
        """A linked file counts only if the reply itself does not show the effect."""
        start = time.perf_counter()
        text = await self.call_tool(verb, *values)
        while effect not in text and effect not in (text := self.add_linked_snapshots(text)):
            assert time.perf_counter() - start < 60, f"{effect} never showed"
            text = await self.call_tool("snapshot")
        self.samples[name].append((time.perf_counter() - start, len(text)))
        for line in text.splitlines():  # Some peers renumber their refs.
            label, ref = re.search(r'"(Counted|Loaded|Jotter)( \d+)?"', line), re.search(self.dialect["ref"], line)
            if label and ref:
                self.refs[label[1]] = ref[1]

    async def measure_page(self, site, path):
        """The median seconds and characters of each kind of step."""
        self.samples.clear()
        for visit in range(3):
            await self.call_tool("open", site.url + "/blank")
            await self.measure_step("open", "Counted 0", "open", f"{site.url}{path}?visit={visit}")
            await self.measure_step("first", "Counted 1", "click", self.refs["Counted"])
        for number in range(1, ROUNDS + 1):
            await self.measure_step("click", f"Counted {number + 1}", "click", self.refs["Counted"])
            await self.measure_step("fetch", f"Loaded {number}", "click", self.refs["Loaded"])
            await self.measure_step("type", f"Noted n{number}", "type", self.refs["Jotter"], f"n{number}")
        return {
            name: tuple(map(statistics.median, zip(*samples, strict=True))) for name, samples in self.samples.items()
        }


async def run_benchmark(harness):
    paths, results = harness.site.pages.list_installed(), {}
    for name in harness.commands:
        async with harness.start_server(name) as agent:
            timer = StepTimer(agent, name)
            results[name] = {path: await timer.measure_page(harness.site, path) for path in paths}
            if name == "agent-browser":  # Its browser would outlive it.
                await agent.client.call_tool("agent_browser_close", {})
    ours = results.pop(CDP_ENGINE)

    def get_fastest_peer_seconds(path, step):
        return min((peer[path][step][0] for peer in results.values()), default=float("nan"))

    def format_latency(path, step):
        return f"{format_ms(ours[path][step][0])} ({format_ms(get_fastest_peer_seconds(path, step))})"

    kinds = ("open", "first", *ACTIONS)
    print_table(
        ["Page", *(f"{step}, ms (fastest peer)" for step in kinds)],
        [[path, *(format_latency(path, step) for step in kinds)] for path in paths],
    )
    if PLAYWRIGHT in results:
        theirs = results[PLAYWRIGHT]
        print_table(
            ["Page", *(f"{step}, characters ({PLAYWRIGHT})" for step in ("open", "click"))],
            [
                [path, *(f"{ours[path][s][1]:,.0f} ({theirs[path][s][1]:,.0f})" for s in ("open", "click"))]
                for path in paths
            ],
        )
        for label, steps in (("Later actions", ACTIONS), ("First click", ["first"]), ("Open", ["open"])):
            gain = statistics.geometric_mean(
                get_fastest_peer_seconds(path, s) / ours[path][s][0] for path in paths for s in steps
            )
            over = statistics.geometric_mean(theirs[path][s][0] / ours[path][s][0] for path in paths for s in steps)
            print(f"{label}: {gain:.2f}x the fastest peer in each cell, {over:.1f}x {PLAYWRIGHT}.")
