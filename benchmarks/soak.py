"""Whether the server stays small and quick: over 2,000 rounds, and under a page that floods its logs."""

import asyncio
import time

from benchmarks.harness import CDP_ENGINE, format_ms, get_memory_mb, print_table

ROUNDS, FLOOD_SECONDS = 2000, 60
FLOOD = "<h1>Flood</h1><script>setInterval(() => { console.log('x'.repeat(1e4), {}); fetch('/api') }, 4)</script>"


async def run_benchmark(harness):
    async with harness.start_server(CDP_ENGINE) as agent:
        for number in range(1, ROUNDS + 1):
            await agent.call_tool("navigate", url=f"{harness.site.url}/orders/10?round={number}")
            assert "Counted 1" in await agent.call_tool("click", target=agent.find_ref("Counted"))
            agent.replies.clear()
            harness.site.requests.clear()
            if number == 100:
                early = get_memory_mb(agent.process)
        late = get_memory_mb(agent.process)
    print_table(
        ["MB at round 100", f"MB at round {ROUNDS:,}", "Ratio"],
        [[f"{early:.0f}", f"{late:.0f}", f"{late / early:.2f}"]],
    )

    async with harness.start_server(CDP_ENGINE) as agent:
        await agent.call_tool("navigate", url=f"{harness.site.url}/orders/10")
        before, slowest = get_memory_mb(agent.process), 0
        await agent.call_tool("navigate", url=harness.site.add(FLOOD))
        end = time.monotonic() + FLOOD_SECONDS
        while time.monotonic() < end:
            await asyncio.sleep(2)
            for tool in ("snapshot", "console_messages", "network_requests"):
                start = agent.seconds
                await agent.call_tool(tool)
                slowest = max(slowest, agent.seconds - start)
        growth = get_memory_mb(agent.process) - before
    print_table(["Slowest answer in a minute's flood, ms", "Growth, MB"], [[format_ms(slowest), f"{growth:.0f}"]])
