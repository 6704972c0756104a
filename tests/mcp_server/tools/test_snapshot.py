import re

TABLE = """<h1>Orders</h1><table><script>for (let i = 0; i < ROWS; i++)
document.write(`<tr><td>Order ${i}<td><button onclick="textContent = 'Paid ${i}'">Pay ${i}</button>`)
</script></table>"""


async def test_a_table_of_20000_rows_is_folded_and_all_of_it_can_be_reached(agent, site, tmp_path):
    first = await agent.call_tool("navigate", url=site.add(TABLE.replace("ROWS", "20000")))
    assert len(first.encode()) < 4500
    assert len((await agent.call_tool("snapshot")).encode()) <= 20_000
    shown = max(map(int, re.findall(r"Pay (\d+)", agent.replies[-1])))
    assert f"Pay {shown + 2}" in await agent.call_tool("snapshot", target=agent.find_ref("more rows"))
    await agent.call_tool("find", text="Pay 19876")
    assert 'button "Paid 19876"' in await agent.call_tool("click", target=agent.find_ref("Pay 19876"))


async def test_a_snapshot_saved_to_a_file_is_not_truncated(agent, site, tmp_path):
    await agent.call_tool("navigate", url=site.add(TABLE.replace("ROWS", "1500")))
    assert "(out/page.yml)" in await agent.call_tool("snapshot", filename="out/page.yml")
    assert len(re.findall(r'button "Pay \d+" \[ref=', (tmp_path / "out/page.yml").read_text())) == 1500
