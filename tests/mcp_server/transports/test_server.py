import json
import re

from tests.support.agent import start_agent

READ_ONLY_CALLS = {
    "start_tracing": {},
    "snapshot": {},
    "find": {"text": "Save"},
    "read": {},
    "wait_for": {"text": "Save"},
    "take_screenshot": {},
    "pdf_save": {},
    "console_messages": {},
    "network_requests": {},
    "network_request": {"index": 1},
    "route_list": {},
    "get_config": {},
    "cookie_list": {},
    "cookie_get": {"name": "user"},
    "localstorage_list": {},
    "localstorage_get": {"key": "theme"},
    "sessionstorage_list": {},
    "sessionstorage_get": {"key": "step"},
    "generate_locator": {"target": "button"},
    "verify_element_visible": {"role": "button", "accessibleName": "Save"},
    "verify_text_visible": {"text": "Milk"},
    "verify_list_visible": {"target": "ul", "items": ["Milk"]},
    "verify_value": {"target": "input", "value": "Ann"},
    "stop_tracing": {},
}
STATEFUL_PAGE = """<input value=Ann><button>Save</button><ul><li>Milk</ul><script>
    document.cookie = 'user=ann'; localStorage.theme = 'dark'; sessionStorage.step = '1'
    for (const type of ['pointermove', 'pointerdown', 'keydown', 'input', 'focusin', 'wheel'])
        addEventListener(type, () => log.push(type))
    getState = () => [log, performance.timeOrigin, document.querySelector('input').value, document.body.innerText,
        document.cookie, {...localStorage}, {...sessionStorage}]</script>"""


def walk_schema(schema):
    yield schema
    for child in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from walk_schema(child)


async def test_the_default_listing_is_short(tmp_path):
    async with start_agent(tmp_path) as agent:
        listing = (await agent.client.list_tools()).model_dump(by_alias=True, exclude_none=True, mode="json")
    assert {"browser_click", "browser_batch", "browser_profile"} <= {tool["name"] for tool in listing["tools"]}
    assert len(json.dumps(listing, separators=(",", ":"))) < 14_000


async def test_schemas_have_no_references_or_unions(agent):
    tools = (await agent.client.list_tools()).tools
    for tool in tools:
        assert tool.description
        for schema in walk_schema(tool.input_schema):
            assert set(schema) <= {"type", "description", "enum", "required", "properties", "items"}, tool.name
            assert isinstance(schema["type"], str)
            assert schema["type"] != "array" or "items" in schema


async def test_the_tools_annotated_as_read_only_leave_the_page_and_its_storage_unchanged(agent, site):
    tools = (await agent.client.list_tools()).tools
    read_only_names = {f"browser_{name}" for name in READ_ONLY_CALLS}
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == read_only_names
    assert {tool.name for tool in tools if not tool.annotations.destructive_hint} == read_only_names

    await agent.call_tool("navigate", url=site.add(STATEFUL_PAGE))

    async def get_state():
        return re.search(r"### Result\n(.*)", await agent.call_tool("evaluate", function="getState()"))[1]

    initial_state = await get_state()
    for name, arguments in READ_ONLY_CALLS.items():
        await agent.call_tool(name, **arguments)
        assert await get_state() == initial_state, name
    await agent.call_tool("hover", target="button")
    assert await get_state() != initial_state
