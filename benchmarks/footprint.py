"""From spawning the server to holding the first page, and the memory then in use."""

import asyncio
import statistics
import time

from benchmarks.harness import CDP_ENGINE, PLAYWRIGHT, format_ms, get_memory_mb, print_table


async def measure_startup(harness, name, command):
    start = time.perf_counter()
    async with harness.start_server(name, command=command) as agent:
        await agent.call_tool("navigate", url=f"{harness.site.url}/orders/10")
        seconds = time.perf_counter() - start
        await asyncio.sleep(2)
        return (
            seconds,
            get_memory_mb(agent.process),
            get_memory_mb(agent.process, *agent.process.children(recursive=True)),
        )


async def run_benchmark(harness):
    commands = {
        f"{name}, {label}": [*harness.commands[name][:-1], str(browser)]
        for label, browser in (("headless shell", harness.headless_shell), ("full Chromium", harness.chromium))
        for name in (CDP_ENGINE, PLAYWRIGHT)
        if name in harness.commands
    }
    rows = []
    for name, command in commands.items():
        runs = [await measure_startup(harness, name, command) for _ in range(5)]
        seconds, server, tree = map(statistics.median, zip(*runs, strict=True))
        rows.append([name, format_ms(seconds), f"{server:.0f}", f"{tree:.0f}"])
    print_table(["Server", "Spawn to first page, ms", "Server, MB", "With its browser, MB"], rows)
