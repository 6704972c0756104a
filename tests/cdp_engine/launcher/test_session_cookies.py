"""Cookies without an expiry, in a persistent profile."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from cdp_engine import Browser, BrowserOptions
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host


@asynccontextmanager
async def open_profile(directory, **options):
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=directory, **options)) as browser:
        yield await browser.profile_context()


async def read_cookies(context, site):
    tab = await context.new_tab()
    await tab.navigate(f"{site.url}/blank")
    return (await tab.evaluate("document.cookie")).value


async def set_cookie(context, site, cookie):
    tab = await context.new_tab()
    await tab.navigate(site.add(f"<script>document.cookie = '{cookie}'</script>"))
    return tab


@pytest.mark.parametrize("prefers_shell", [False, True])
async def test_session_cookies_survive_restarts_until_deleted_and_no_tab_is_reopened(prefers_shell, tmp_path, site):
    path = choose_browser(BrowserOptions(), Host.current(), headless=prefers_shell).path
    async with open_profile(tmp_path, executable_path=path) as context:
        await set_cookie(context, site, "sid=1")
    for _ in range(2):
        async with open_profile(tmp_path, executable_path=path) as context:
            assert await read_cookies(context, site) == "sid=1"
            assert len(context.tabs) == 1
    async with open_profile(tmp_path, executable_path=path) as context:
        await set_cookie(context, site, "sid=; max-age=0")
    async with open_profile(tmp_path, executable_path=path) as context:
        assert await read_cookies(context, site) == ""
    assert [path for _, path, _ in site.requests].count("/page0") == 1


@pytest.mark.parametrize("tab_count", [1, 3])
async def test_session_cookies_survive_closing_every_tab(tab_count, tmp_path, site):
    async with open_profile(tmp_path) as context:
        tabs = [await set_cookie(context, site, "sid=1") for _ in range(tab_count)]
        await asyncio.gather(*(tab.close() for tab in tabs))
        assert context.tabs == []
        assert await read_cookies(context, site) == "sid=1"


async def test_session_cookies_survive_closing_the_page_that_restores_local_storage(tmp_path, site):
    cookie = {"name": "sid", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1}
    origin = {"origin": site.url, "localStorage": [{"name": "key", "value": "value"}]}
    async with open_profile(tmp_path) as context:
        await context.set_storage_state({"cookies": [cookie], "origins": [origin]})
        await context.storage_state()
        assert await read_cookies(context, site) == "sid=1"


async def test_other_preferences_are_kept_and_corrupt_ones_do_not_prevent_a_launch(tmp_path, site):
    path = tmp_path / "Default/Preferences"
    path.parent.mkdir()
    path.write_text(json.dumps({"intl": {"accept_languages": "pt-BR", "selected_languages": "pt-BR"}}))
    async with open_profile(tmp_path) as context:
        assert (await (await context.new_tab()).evaluate("navigator.languages")).value == ["pt-BR"]
    path.write_text('{"profile": ')
    async with open_profile(tmp_path) as context:
        assert await read_cookies(context, site) == ""
