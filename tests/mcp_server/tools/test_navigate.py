from tests.support.agent import start_agent
from tests.support.servers import ISOLATED


async def test_reload_requests_the_page_again_and_shows_its_new_content(agent, site):
    await agent.call_tool("navigate", url=site.add("<h1>First version</h1>", "/article"))
    site.add("<h1>Second version</h1>", "/article")
    reply = await agent.call_tool("reload")
    assert "Second version" in reply and "await page.reload();" in reply
    assert sum(path == "/article" for _, path, _ in site.requests) == 2


async def test_navigate_forward_undoes_navigate_back(agent, site):
    await agent.call_tool("navigate", url=site.add("<h1>List</h1>"))
    detail_url = site.add("<h1>Detail</h1>")
    await agent.call_tool("navigate", url=detail_url)
    assert "List" in await agent.call_tool("navigate_back")
    reply = await agent.call_tool("navigate_forward")
    assert f"Page URL: {detail_url}" in reply and "Detail" in reply and "await page.goForward();" in reply


async def test_navigate_forward_fails_at_the_end_of_the_history(agent, site):
    await agent.call_tool("navigate", url=site.add("<h1>Only page</h1>"))
    assert "no later page" in await agent.call_failing_tool("navigate_forward")
    assert "Only page" in await agent.call_tool("snapshot")


async def test_a_refused_url_names_the_flag_that_refuses_it(site, tmp_path):
    async with start_agent(tmp_path, *ISOLATED, f"--blocked-origins={site.other_url}") as agent:
        assert "--blocked-origins" in await agent.call_failing_tool("navigate", url=site.other_url)
        assert "--allow-unrestricted-file-access" in await agent.call_failing_tool("navigate", url=tmp_path.as_uri())
    async with start_agent(tmp_path, *ISOLATED, f"--allowed-origins={site.url}") as agent:
        assert "--allowed-origins" in await agent.call_failing_tool("navigate", url=site.other_url)
