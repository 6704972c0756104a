import re


async def test_an_offset_continues_where_the_previous_part_ended(agent, site):
    await agent.call_tool(
        "navigate", url=site.add("".join(f"<p>Paragraph number {n} of the text.</p>" for n in range(1500)))
    )
    numbers, offset = [], 0
    while offset is not None:
        reply = await agent.call_tool("read", offset=offset)
        assert len(reply.encode()) <= 20_000
        numbers += map(int, re.findall(r"number (\d+) of the text", reply))
        offset = int(more[1]) if (more := re.search(r"offset (\d+)", reply)) else None
    assert numbers == list(range(1500))
