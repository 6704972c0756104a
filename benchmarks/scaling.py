"""How time and memory scale when a page grows tenfold."""

from functools import partial

from benchmarks.harness import CDP_ENGINE, format_ms, get_memory_mb, measure_median_seconds, print_table


async def measure_page(harness, rows):
    async with harness.start_server(CDP_ENGINE) as agent:
        await agent.call_tool("navigate", url=f"{harness.site.url}/orders/1")
        idle = get_memory_mb(agent.process)
        await agent.call_tool("navigate", url=f"{harness.site.url}/orders/{rows}")
        click = partial(agent.call_tool, "click", target=agent.find_ref("Counted"))
        # The click makes each snapshot a fresh read.
        snapshot_seconds = await measure_median_seconds(
            partial(agent.call_tool, "snapshot", filename="page.yml"), 3, before=click
        )
        memory = get_memory_mb(agent.process) - idle
        return snapshot_seconds, memory, await measure_median_seconds(click, 15)


async def run_benchmark(harness):
    small, large = await measure_page(harness, 500), await measure_page(harness, 5000)
    print_table(
        ["Table", "Whole snapshot, ms", "Server's memory for it, MB", "Click, ms"],
        [
            ["500 rows", format_ms(small[0]), f"{small[1]:.0f}", format_ms(small[2])],
            ["5,000 rows", format_ms(large[0]), f"{large[1]:.0f}", format_ms(large[2])],
            ["Ratio", *(f"{after / before:.1f}" for before, after in zip(small, large, strict=True))],
        ],
    )
