import json

from playwright.async_api import async_playwright

from cdp_engine import Browser, BrowserOptions, read_storage_state
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host
from tests.cdp_engine.browser.storage.databases import build_token_state
from tests.cdp_engine.network.helpers import wait_for_requests
from tests.support.raw_cdp import open_connection


def normalize_state(state):
    """Expiry times lose their last digits in the browser."""
    cookies = [cookie | {"expires": int(cookie["expires"])} for cookie in state["cookies"]]
    origins = {item["origin"]: sorted(item["localStorage"], key=str) for item in state["origins"]}
    return sorted(cookies, key=lambda cookie: (cookie["name"], cookie["domain"])), origins


async def test_round_trip_with_playwright(context, tab, site, tmp_path):
    executable = choose_browser(BrowserOptions(), Host.current(), headless=True).path
    login = site.add("""<script>localStorage.token = 'żółw "1"\\n'; document.cookie = 'strict=1; SameSite=Strict';
        document.cookie = 'chip=1; Secure; Partitioned; SameSite=None'</script>""")
    async with async_playwright() as playwright:
        playwright_browser = await playwright.chromium.launch(executable_path=executable)
        page = await playwright_browser.new_page()
        await page.goto(login)
        await page.goto(f"{site.other_url}/?cookie=sid=playwright")
        playwright_state = await page.context.storage_state(path=tmp_path / "playwright.json")
        assert len(playwright_state["cookies"]) == 3

        await context.set_storage_state(read_storage_state(tmp_path / "playwright.json"))
        assert normalize_state(await context.storage_state()) == normalize_state(playwright_state)
        await tab.navigate(f"{site.other_url}/cookies?cookie=sid=engine")
        assert "sid=playwright" in await tab.snapshot()

        engine_state = await context.storage_state()
        (tmp_path / "engine.json").write_text(json.dumps(engine_state))
        page = await playwright_browser.new_page(storage_state=tmp_path / "engine.json")
        assert normalize_state(await page.context.storage_state()) == normalize_state(engine_state)
        await page.goto(f"{site.other_url}/cookies")
        assert "sid=engine" in await page.content()
        await page.goto(site.add(""))
        assert await page.evaluate("localStorage.token") == 'żółw "1"\n'


async def test_closed_tabs_are_saved_without_a_request(context, tab, site):
    await tab.navigate(site.add("<script>localStorage.setItem('getItem', 'odd')</script>"))
    await tab.close()
    state = await context.storage_state()
    assert state["origins"] == [{"origin": site.url, "localStorage": [{"name": "getItem", "value": "odd"}]}]
    assert [path for _, path, _ in site.requests if path != "/favicon.ico"] == ["/page0"]
    assert context.tabs == []


async def test_the_state_is_replaced_unless_keep_existing_is_set(context, site):
    other = {"origins": [{"origin": site.other_url, "localStorage": [{"name": "a", "value": "b"}]}]}
    await context.set_storage_state(build_token_state(site, "first"))
    await context.set_storage_state(other, keep_existing=True)
    merged_state = await context.storage_state()
    assert (len(merged_state["cookies"]), len(merged_state["origins"])) == (1, 2)
    await context.set_storage_state(other)
    assert await context.storage_state() == {"cookies": [], **other}


async def test_an_insecure_same_site_none_cookie_is_kept_and_an_expired_one_is_dropped(context):
    cookie = {"value": "1", "domain": ".example.com", "path": "/"}
    await context.set_storage_state(
        {"cookies": [cookie | {"name": "loose", "sameSite": "None"}, cookie | {"name": "old", "expires": 5}]}
    )
    assert [(item["name"], item["domain"]) for item in await context.cookies.find()] == [("loose", ".example.com")]


async def test_credentials_in_the_url_of_an_open_tab_are_not_saved_in_its_origin(site, tmp_path, monkeypatch):
    monkeypatch.setattr(Host, "can_pass_pipes", False)
    page = site.add("<script>localStorage.token = 'merged_state'; fetch(location.origin + '/stored')</script>")
    async with open_connection(user_data_dir=tmp_path) as owner:
        await owner.connection.root.send("Target.createTarget", {"url": page.replace("//", "//me:hush@")})
        await wait_for_requests(site, "/stored")
        async with await Browser.open(BrowserOptions(cdp_endpoint=str(tmp_path))) as browser:
            state = await (await browser.profile_context()).storage_state()
    assert [entry["origin"] for entry in state["origins"]] == [site.url]


async def test_two_spellings_of_an_origin_are_merged(context, site):
    spellings = (site.other_url, site.other_url.replace("localhost", "LocalHost"))
    origins = [{"origin": origin, "localStorage": [{"name": origin, "value": "1"}]} for origin in spellings]
    await context.set_storage_state({"origins": origins})
    [saved] = (await context.storage_state())["origins"]
    assert (saved["origin"], len(saved["localStorage"])) == (site.other_url, 2)
