import re

import pytest


async def test_an_argument_that_a_client_adds_does_not_fail_the_call(agent, site):
    reply = await agent.call_tool("navigate", url=site.add("<h1>Hello</h1>"), wait_for_previous=True)
    assert "Hello" in reply and "Ignored" not in reply
    await agent.call_tool(
        "batch", steps=[{"tool": "browser_tabs", "arguments": {"action": "list", "explanation": "Look"}}]
    )
    assert "Ignored, as browser_snapshot has no such argument: trace_flag" in await agent.call_tool(
        "snapshot", trace_flag=1
    )


async def test_an_argument_that_may_be_meant_for_the_tool_is_refused(agent, site):
    await agent.call_tool("navigate", url=site.add("<input>"))
    for tool, arguments, name in [
        ("take_screenshot", {}, "full_page"),
        ("snapshot", {}, "tabId"),
        ("snapshot", {}, "taget"),
        ("file_upload", {}, "path"),
        ("wait_for", {"text": "Hello"}, "timeout"),
        ("read", {}, "filename"),
        ("tabs", {"action": "close"}, "which"),
    ]:
        assert f"{name}: is unknown" in await agent.call_failing_tool(tool, **arguments, **{name: "t1"})


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("click", {}, "target: is required"),
        ("type", {"target": "input", "text": "x", "sumbit": True}, "sumbit: is unknown"),
        ("click", {"target": "e77"}, "Ref e77 not found in the current page snapshot"),
        ("click", {"target": "input", "tab": "t9"}, 'No tab "t9" is open'),
        ("run_code_unsafe", {"code": "1"}, "browser_evaluate"),
    ],
)
async def test_bad_input_names_the_cause_and_changes_nothing(agent, site, tool, arguments, cause):
    await agent.call_tool("navigate", url=site.add("<input aria-label=Name value=kept>"))
    assert cause in await agent.call_failing_tool(tool, **arguments)
    assert re.search(r'textbox "Name" \[ref=\w+\]: kept', await agent.call_tool("snapshot"))
