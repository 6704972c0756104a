"""A day's work in the Django admin, each step using only refs from earlier replies."""

from tests.support.django_admin import PASSWORD, USER

NEW_PASSWORD = "maple-lantern-41"


async def log_in(agent, admin):
    await agent.call_tool("navigate", url=admin.url)
    await _fill_fields(agent, {"Username": USER, "Password": PASSWORD})
    await agent.call_tool("click", target=agent.find_ref('button "Log in"'))


async def add_user_with_groups(agent, name):
    """Mismatched passwords first; then two groups from the list, and a third made in the popup."""
    await agent.call_tool("click", target=agent.find_ref('link "Users"'))
    await agent.call_tool("click", target=agent.find_ref('link "Add user"'))
    await _fill_fields(
        agent, {"Username": name, "Password:": NEW_PASSWORD, "Password confirmation": "something-else-9"}
    )
    assert "didn’t match" in await agent.call_tool("click", target=agent.find_ref('button "Save"'))
    await _fill_fields(agent, {"Password:": NEW_PASSWORD, "Password confirmation": NEW_PASSWORD})
    assert "added successfully" in await agent.call_tool("click", target=agent.find_ref('button "Save"'))

    await agent.call_tool(
        "select_option",
        target=await _get_or_search_ref(agent, 'listbox "Available groups'),
        values=["Editors", "Support"],
    )
    await agent.call_tool("click", target=await _get_or_search_ref(agent, 'button "Choose selected groups'))
    assert "_popup=1" in await agent.call_tool(
        "click", target=await _get_or_search_ref(agent, 'link "Add another group')
    )
    await agent.call_tool("tabs", action="select", index=1)
    await agent.call_tool("type", target=agent.find_ref('textbox "Name'), text="Auditors")
    assert "Auditors" in await agent.call_tool("click", target=await _get_or_search_ref(agent, 'button "Save"'))
    assert "changed successfully" in await agent.call_tool(
        "click", target=await _get_or_search_ref(agent, 'button "Save"')
    )


async def delete_staff_matching(agent, text):
    """Gives the confirmation's reply."""
    await agent.call_tool("type", target=await _get_or_search_ref(agent, 'textbox "Search'), text=text, submit=True)
    await agent.call_tool("click", target=await _get_or_search_ref(agent, 'link "Yes"'))
    await agent.call_tool("click", target=agent.find_ref('checkbox "Select all'))
    await agent.call_tool("select_option", target=agent.find_ref('combobox "Action'), values=["Delete selected users"])
    await agent.call_tool("click", target=agent.find_ref('button "(Go|Run)"'))
    return await agent.call_tool("click", target=await _get_or_search_ref(agent, 'button "Yes, I'))


async def _fill_fields(agent, values):
    fields = [
        {"name": label, "type": "textbox", "target": agent.find_ref(f'textbox "{label}'), "value": value}
        for label, value in values.items()
    ]
    await agent.call_tool("fill_form", fields=fields)


async def _get_or_search_ref(agent, pattern):
    """A ref from what the present page has shown, or else from a search, as an agent would get it."""
    if not agent.has_seen(pattern):
        await agent.call_tool("find", regex=pattern)
    return agent.find_ref(pattern)
