from cdp_engine import Outcome
from mcp_server.backend.response import Response
from tests.support.agent import start_agent


def test_an_action_requests_changes_from_the_tree_that_it_has_just_read():
    response = Response()
    response.add_assertion_outcome(Outcome(notes=["Visible."]))
    assert response.results == ["Visible."] and not response.includes_changes
    response.add_action_outcome(Outcome(pending=["GET /slow"]))
    assert response.includes_changes and not response.needs_tree_refresh
    assert response.events == ["Still going on: GET /slow"]
    response.error = "A later step failed."
    assert response.needs_tree_refresh


def test_a_second_snapshot_moves_the_first_to_the_results():
    response = Response()
    response.set_snapshot("- first")
    response.set_snapshot("- second")
    assert (response.results, response.snapshot) == (["- first"], "- second")


def test_results_and_changes_share_the_budget():
    response = Response(budget=10_000, action_budget=4000)
    assert response.result_budget == 9000
    response.include_changes()
    assert (response.result_budget, response.allocate_changes_budget()) == (5000, 4000)
    response.add_result("x" * 6998)
    assert response.allocate_changes_budget() == 2000


TABLE = """<h1>Orders</h1><table><script>for (let i = 0; i < ROWS; i++)
document.write(`<tr><td>Order ${i}<td><button onclick="textContent = 'Paid ${i}'">Pay ${i}</button>`)
</script></table>"""


async def test_budgets_follow_their_flags(site, tmp_path):
    async with start_agent(
        tmp_path, "--isolated", "--action-budget=1000", "--reply-budget=3000", "--codegen=none"
    ) as agent:
        assert 700 < len(await agent.call_tool("navigate", url=site.add(TABLE.replace("ROWS", "200")))) < 1200
        for tool, arguments in [
            ("snapshot", {}),
            ("find", {"text": "Pay"}),
            ("read", {}),
            ("evaluate", {"function": "() => '語'.repeat(1e5)"}),
            ("batch", {"steps": [{"tool": "browser_snapshot"}, {"tool": "browser_read"}] * 3}),
        ]:
            assert 1000 < len((await agent.call_tool(tool, **arguments)).encode()) <= 3000, tool


async def test_a_snapshot_is_truncated_before_long_events(agent, site):
    rows = "".join(f"<p>Paragraph {index} of the text</p>" for index in range(2000))
    await agent.call_tool("navigate", url=site.add(rows))
    await agent.call_tool("snapshot")
    script = """onmessage = async ({source}) => { for (const index of [1, 2, 3, 4]) {
        console.error(index + '語'.repeat(300)); await fetch(`/?status=500&${index}=${'x'.repeat(400)}`) }
        source.document.body.textContent = 'Finished' }; open('/?body=Trigger')"""
    await agent.call_tool("evaluate", function=f"() => {{ {script} }}")
    await agent.call_tool("evaluate", tab="t2", function="() => opener.postMessage(1)")
    await agent.call_tool("wait_for", tab="t2", text="Finished")
    reply = await agent.call_tool("snapshot", tab="t1")
    assert len(reply.encode()) <= 20_000
    assert "more console errors" in reply and "more characters. Call browser_snapshot" in reply


async def test_an_action_budget_above_the_reply_budget_raises_it(site, tmp_path):
    async with start_agent(tmp_path, "--isolated", "--action-budget=6000", "--reply-budget=1000") as agent:
        reply = await agent.call_tool(
            "navigate", url=site.add("".join(f"<button>Button {n}</button>" for n in range(900)))
        )
    assert 4000 < len(reply.encode()) <= 7000 and "more characters" not in reply
