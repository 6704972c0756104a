"""Routes, origin rules and HTTP credentials, through the MCP server."""

import json

from tests.cdp_engine.network.helpers import CREDENTIALS, encode_basic, require_login
from tests.support.agent import start_agent


async def test_the_route_and_offline_tools(agent, site, tmp_path):
    (tmp_path / "user.json").write_text('{"name": "Mock"}')
    await agent.call_tool("route", pattern="**/api/*", bodyFile="user.json", headers=["Authorization: hidden"])
    page = site.add("""<p id=out></p><script>fetch('/api/user').then(r => r.json()).then(u => out.append(u.name));
        onoffline = () => out.append(' is offline')</script>""")
    assert "Mock" in await agent.call_tool("navigate", url=page)
    route_list = await agent.call_tool("route_list")
    assert "hits=1" in route_list and "Authorization" in route_list and "hidden" not in route_list
    for arguments, cause in [
        ({"pattern": "/api/x"}, "can match no URL"),
        ({"pattern": "**/{a"}, "braces"),
        ({"body": "a", "abort": "failed"}, "only one"),
        ({"status": 99}, "200 to 599"),
        ({"headers": ["no colon"]}, "Name: value"),
        ({"headers": ["Cookie: a=b"]}, "sets a request's Cookie"),
        ({"bodyFile": "absent.json"}, "absent.json"),
        ({"bodyFile": "../outside.json"}, "outside the workspace"),
        ({"upstream": f"file://{tmp_path}/user.json"}, "http or https"),
    ]:
        assert cause in await agent.call_failing_tool("route", **{"pattern": "**", **arguments})
    assert "No route has" in await agent.call_failing_tool("unroute", pattern="**")
    assert "removed: 1" in await agent.call_tool("unroute")
    assert "No routes" in await agent.call_tool("route_list")

    assert "is offline" in await agent.call_tool("network_state_set", state="offline")
    assert "ERR_INTERNET_DISCONNECTED" in await agent.call_failing_tool("tabs", action="new", url=page)
    await agent.call_tool("network_state_set", state="online")
    await agent.call_tool("navigate", url=page)


async def test_replies_name_the_flag_of_the_origin_rule(tmp_path, site):
    blocked_url = site.other_url
    async with start_agent(tmp_path, "--headless", "--isolated", f"--allowed-origins={site.url}") as agent:
        rule = f"--allowed-origins has only {site.url}"
        assert rule in await agent.call_failing_tool("navigate", url=blocked_url)
        assert rule in await agent.call_failing_tool("navigate", url=f"{site.url}/?redirect={blocked_url}/landed")
        page = site.add(f"<img src={blocked_url}/image><a href={blocked_url}/link>Leave</a>")
        assert rule in await agent.call_tool("navigate", url=page)
        assert rule in await agent.call_tool("click", target=agent.find_ref("Leave"))
    assert {headers["Host"] for _, _, headers in site.requests} == {site.url.removeprefix("http://")}


async def test_the_config_file_sets_http_credentials(tmp_path, site):
    site.pages["/private"] = require_login
    config = {"browser": {"contextOptions": {"httpCredentials": CREDENTIALS | {"origin": site.url}}}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    async with start_agent(tmp_path, "--headless", "--isolated", "--caps=config", "--config=config.json") as agent:
        assert "Members only" in await agent.call_tool("navigate", url=f"{site.url}/private")
        await agent.call_tool("network_request", index=1)
        await agent.call_tool("get_config")
    replies = "".join(agent.replies)
    assert "tulip-harbour" not in replies and encode_basic(**CREDENTIALS) not in replies
