"""Each feature through each interface, on a small and a large page, beside playwright-mcp where it has the feature."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import CDP_ENGINE, PLAYWRIGHT, format_ms, measure_median_seconds, print_table
from cdp_engine import Browser, BrowserOptions, ContextOptions, Field
from tests.support.servers import connect_agent, start_http_server

PAGES = ("/postgresql/tutorial-join.html", "/python/library/functions.html")
CAPS = "--caps=vision,pdf,testing,storage,network"
ROUNDS = 5
OPTIONAL_SNAPSHOT = ("snapshot", {})
"""A call that is made only if the previous reply has no snapshot or diff."""

_FIELDS = [
    {"name": "Jotter", "type": "textbox", "target": "#note", "value": "hello"},
    {"name": "Size", "type": "combobox", "target": "#size", "value": "M"},
]


async def _get_console_messages(tab):
    return tab.console_messages()


async def _get_requests(tab):
    return tab.requests()


async def _open_and_close_tab(tab):
    await (await tab.context.new_tab()).close()


# A feature's tool calls, and the same through the library where one call does it.
FEATURES = {
    "snapshot": ([("snapshot", {})], lambda tab: tab.snapshot()),
    "snapshot to a file": ([("snapshot", {"filename": "page.yml"})], lambda tab: tab.snapshot(budget=None)),
    "find": ([("find", {"text": "Counted"})], lambda tab: tab.find("Counted")),
    "read": ([("read", {})], lambda tab: tab.markdown()),
    "click": ([("click", {"target": "#count"})], lambda tab: tab.click("#count")),
    "hover": ([("hover", {"target": "#load"})], lambda tab: tab.hover("#load")),
    "type": ([("type", {"target": "#note", "text": "a"})], lambda tab: tab.type("#note", "a")),
    "type, then a snapshot to a file": (
        [("type", {"target": "#note", "text": "b"}), ("snapshot", {"filename": "page.yml"})],
        None,
    ),
    "type 20 keys": (
        [("type", {"target": "#note", "text": "ab" * 10, "slowly": True})],
        lambda tab: tab.type("#note", "ab" * 10, slowly=True),
    ),
    "press a key": ([("press_key", {"key": "x"})], lambda tab: tab.press_key("x")),
    "press a key, and see the effect": ([("press_key", {"key": "x"}), OPTIONAL_SNAPSHOT], None),
    "select": ([("select_option", {"target": "#size", "values": ["M"]})], lambda tab: tab.select("#size", ["M"])),
    "fill a form": (
        [("fill_form", {"fields": _FIELDS})],
        lambda tab: tab.fill_form([Field(field["target"], field["type"], field["value"]) for field in _FIELDS]),
    ),
    "drag": ([("drag", {"startTarget": "#echo", "endTarget": "#load"})], lambda tab: tab.drag("#echo", "#load")),
    "click at a point": ([("mouse_click_xy", {"x": 2, "y": 2})], lambda tab: tab.click_at(2, 2)),
    "wait for text": ([("wait_for", {"text": "Counted"})], lambda tab: tab.wait_for("Counted")),
    "evaluate": ([("evaluate", {"function": "() => 1"})], lambda tab: tab.evaluate("() => 1")),
    "screenshot": ([("take_screenshot", {})], lambda tab: tab.screenshot()),
    "full screenshot": ([("take_screenshot", {"fullPage": True})], lambda tab: tab.screenshot(full_page=True)),
    "pdf": ([("pdf_save", {})], lambda tab: tab.pdf()),
    "console": ([("console_messages", {"level": "info"})], _get_console_messages),
    "requests": ([("network_requests", {"static": True})], _get_requests),
    "locator": ([("generate_locator", {"target": "#count"})], lambda tab: tab.locator("#count")),
    "verify text": ([("verify_text_visible", {"text": "Loaded 0"})], None),
    "cookies": ([("cookie_list", {})], None),
    "storage state": ([("storage_state", {"filename": "state.json"})], lambda tab: tab.context.storage_state()),
    "route and unroute": ([("route", {"pattern": "**/x", "body": "x"}), ("unroute", {})], None),
    "resize and back": (
        [("resize", {"width": 900, "height": 700}), ("resize", {"width": 1280, "height": 720})],
        lambda tab: _resize_and_restore(tab),
    ),
    "resize and back, and see each effect": (
        [
            ("resize", {"width": 900, "height": 700}),
            OPTIONAL_SNAPSHOT,
            ("resize", {"width": 1280, "height": 720}),
            OPTIONAL_SNAPSHOT,
        ],
        None,
    ),
    "new tab and close": ([("tabs", {"action": "new"}), ("tabs", {"action": "close"})], _open_and_close_tab),
    "scroll": ([("scroll", {"direction": "down"})], lambda tab: tab.scroll("down")),
}


async def _resize_and_restore(tab):
    for size in ((900, 700), (1280, 720)):
        await tab.emulate(replace(tab.emulation, viewport=size))


async def measure_mcp(agent, url):
    tool_names = {tool.name for tool in (await agent.client.list_tools()).tools}
    await agent.call_tool("navigate", url=url)

    async def call_all(calls):
        for call in calls:
            if call is not OPTIONAL_SNAPSHOT or not re.search("### (Changes|Snapshot)", agent.replies[-1]):
                await agent.call_tool(call[0], **call[1])

    return {
        name: await measure_median_seconds(lambda calls=calls: call_all(calls), ROUNDS)
        for name, (calls, _) in FEATURES.items()
        if f"browser_{calls[0][0]}" in tool_names
    }


async def measure_library(harness, url):
    async with await Browser.open(BrowserOptions(headless=True, executable_path=harness.chromium)) as browser:
        tab = await (await browser.new_context(ContextOptions(downloads_dir=harness.create_workspace()))).new_tab()
        await tab.navigate(url)
        return {
            name: await measure_median_seconds(lambda operation=operation: operation(tab), ROUNDS)
            for name, (_, operation) in FEATURES.items()
            if operation
        }


async def measure_command(url):
    command = [Path(sys.executable).with_name("cdp-engine"), "snapshot", url]

    async def run_once():
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return await measure_median_seconds(run_once, 3)


async def run_benchmark(harness):
    headings, columns = [], []
    for path in PAGES:
        url = harness.site.url + path
        times = {"library": await measure_library(harness, url)}
        async with harness.start_server(CDP_ENGINE, CAPS) as agent:
            times["stdio"] = await measure_mcp(agent, url)
        with start_http_server(
            harness.create_workspace(), "--isolated", CAPS, f"--executable-path={harness.chromium}"
        ) as server:
            async with connect_agent(server.url) as agent:
                times["HTTP"] = await measure_mcp(agent, url)
        if PLAYWRIGHT in harness.commands:
            async with harness.start_server(PLAYWRIGHT, CAPS, "--timeout-action=60000") as agent:
                times[PLAYWRIGHT] = await measure_mcp(agent, url)
        headings.append(f"{path}: {' / '.join(times)}, ms")
        columns.append(
            {name: " / ".join(format_ms(t[name]) if name in t else "-" for t in times.values()) for name in FEATURES}
        )
        print(f"`cdp-engine snapshot {path}`, with its browser's start: {format_ms(await measure_command(url))} ms.\n")
    print_table(["Feature", *headings], [[name, *(column[name] for column in columns)] for name in FEATURES])
