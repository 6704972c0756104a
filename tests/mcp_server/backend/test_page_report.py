import re

TABLE = """<h1>Orders</h1><table><script>for (let i = 0; i < ROWS; i++)
document.write(`<tr><td>Order ${i}<td><button onclick="textContent = 'Paid ${i}'">Pay ${i}</button>`)
</script></table>"""


async def test_an_action_answers_with_what_changed_and_no_more(agent, site):
    await agent.call_tool(
        "navigate", url=site.add("<p>Intro<ul><li id=m>Milk<li>Eggs</ul><button onclick=m.remove()>Go</button>")
    )
    reply = await agent.call_tool("click", target=agent.find_ref("Go"))
    assert reply.endswith("### Changes\n- <removed> listitem: Milk")
    assert "Intro" not in reply
    assert (await agent.call_tool("hover", ref=agent.find_ref("Go"))).endswith(
        "### Changes\nNone in the page's content."
    )


async def test_transient_messages_failed_requests_and_console_errors_are_reported(agent, site):
    script = "o.textContent = 'Declined'; setTimeout(() => o.textContent = '', 50); fetch('/pay?status=402&delay=300')"
    await agent.call_tool(
        "navigate", url=site.add(f'<button onclick="{script}; null.x">Pay</button><p id=o role=alert></p>')
    )
    reply = await agent.call_tool("click", target="button")
    assert 'Shown, then gone: "Declined"' in reply
    assert re.search(r"/pay\S+ => \[402\]", reply)
    assert "Cannot read properties of null" in reply


async def test_a_repeated_menu_is_folded_except_for_its_search_box(agent, site):
    links = "".join(f"<a href=/second>Department {n}</a> " for n in range(9))
    menu = f"<nav>{links}<input type=search aria-label=Find></nav>"
    site.add(f"{menu}<h1>Second</h1>", "/second")
    await agent.call_tool("navigate", url=site.add(f"{menu}<h1>First</h1>"))
    reply = await agent.call_tool("click", target=agent.find_ref("Department 0"))
    assert "Second" in reply and 'searchbox "Find"' in reply and "Department 8" not in reply
    assert "Department 8" in await agent.call_tool("snapshot", target=agent.find_ref("as before"))


async def test_a_jump_within_a_long_page_shows_where_it_lands(agent, site):
    await agent.call_tool(
        "navigate", url=site.add(f"<a href=#end>Skip</a>{TABLE.replace('ROWS', '300')}<p id=end>Small print")
    )
    assert "Small print" not in agent.replies[0]
    assert "Small print" in await agent.call_tool("click", target=agent.find_ref("Skip"))


async def test_a_removed_message_is_reported_once(agent, site):
    script = "o.className = 'leaving'; setTimeout(() => o.remove(), 50)"
    await agent.call_tool(
        "navigate", url=site.add(f'<button onclick="{script}">Fix</button><p id=o role=alert>Too short</p>')
    )
    assert (await agent.call_tool("click", target="button")).count("Too short") == 1


async def test_a_transient_message_during_a_wait_is_reported(agent, site):
    script = "setTimeout(() => o.textContent = 'Declined', 700); setTimeout(() => o.textContent = 'Ready', 1200)"
    await agent.call_tool("navigate", url=site.add(f'<button onclick="{script}">Pay</button><p id=o role=alert></p>'))
    await agent.call_tool("click", target="button")
    assert 'Shown, then gone: "Declined"' in await agent.call_tool("wait_for", text="Ready")
    assert "then gone" not in await agent.call_tool("evaluate", function="o.textContent = 'Other'")
