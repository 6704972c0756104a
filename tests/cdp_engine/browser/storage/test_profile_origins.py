"""The origins that a persistent profile stored before this run."""

import os
import re
import shutil

import pytest
from playwright.async_api import async_playwright

from cdp_engine import Browser, BrowserOptions
from cdp_engine.browser.storage import profile_origins
from cdp_engine.browser.storage.profile_origins import list_profile_origins
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host
from tests.cdp_engine.browser.storage.databases import build_database, build_put_script, dump_databases

EMPTY_STATE = {"cookies": [], "origins": []}


def get_expected_origins(site):
    return [
        {"origin": site.url, "localStorage": [{"name": "token", "value": "alice"}]},
        {"origin": site.other_url, "localStorage": [], "indexedDB": [build_database({"user": "alice"})]},
    ]


async def write_profile_with_playwright(user_data_dir, site, args=()):
    executable = choose_browser(BrowserOptions(user_data_dir=user_data_dir), Host.current(), headless=True).path
    async with async_playwright() as playwright:
        context = await playwright.chromium.launch_persistent_context(
            user_data_dir, executable_path=executable, args=args
        )
        page = await context.new_page()
        await page.goto(site.add("<script>localStorage.token = 'alice'</script>"))
        await page.goto(site.other_url)
        await page.evaluate(build_put_script("{user: 'alice'}"))
        await context.close()


@pytest.mark.parametrize("args", [(), ("--enable-features=DomStorageSqlite,IdbSqliteBackingStore",)])
async def test_another_programs_logins_are_saved_and_replaced(site, tmp_path, args):
    await write_profile_with_playwright(tmp_path, site, args)
    options = BrowserOptions(headless=True, user_data_dir=tmp_path, args=args)
    async with await Browser.open(options) as browser:
        assert (await (await browser.profile_context()).storage_state())["origins"] == get_expected_origins(site)
        assert await (await browser.new_context()).storage_state() == EMPTY_STATE
    async with await Browser.open(options) as browser:
        context = await browser.profile_context()
        await context.set_storage_state(EMPTY_STATE)
        tab = await context.new_tab()
        await tab.navigate(site.url)
        assert (await tab.evaluate("localStorage.length")).value == 0
        await tab.navigate(site.other_url)
        assert await dump_databases(tab) == []


@pytest.mark.parametrize("source", ["command line", "version page"])
async def test_an_attached_browsers_logins_are_saved(site, tmp_path, monkeypatch, source):
    user_data_dir = tmp_path / "my profile"
    await write_profile_with_playwright(user_data_dir, site)
    if source == "version page":
        monkeypatch.setattr(profile_origins, "_USER_DATA_DIR_SWITCH", re.compile("(?!)"))
    browser_options = BrowserOptions(headless=True, user_data_dir=user_data_dir, args=("--remote-debugging-port=0",))
    async with (
        await Browser.open(browser_options),
        await Browser.open(BrowserOptions(cdp_endpoint=str(user_data_dir))) as browser,
    ):
        state = await (await browser.profile_context()).storage_state()
    assert state == {"cookies": [], "origins": get_expected_origins(site)}


async def test_a_profile_on_another_machine_is_reported_as_unknown(tmp_path, monkeypatch):
    async def find_unshared_file(_session, _frame_id, paths):
        return paths[0]

    monkeypatch.setattr(profile_origins, "find_unshared_file", find_unshared_file)
    browser_options = BrowserOptions(headless=True, user_data_dir=tmp_path, args=("--remote-debugging-port=0",))
    async with (
        await Browser.open(browser_options),
        await Browser.open(BrowserOptions(cdp_endpoint=str(tmp_path))) as browser,
    ):
        context, warnings = await browser.profile_context(), []
        [sentence] = (await context.storage_state())["omitted"]
        await context.set_storage_state(EMPTY_STATE, on_warning=warnings.append)
    assert "not saved" in sentence and "not on this machine" in sentence
    assert len(warnings) == 1 and "not cleared" in warnings[0]


async def test_origins_are_found_in_compacted_tables_and_long_log_records(tmp_path):
    origins = ["http://[::1]:8080", "https://example.com", *(f"http://app_{index}.test:81" for index in range(12))]
    entries = [
        {"origin": origin, "localStorage": [{"name": "data", "value": os.urandom(250_000).hex()}]} for origin in origins
    ]
    databases = [{"origin": origin, "localStorage": [], "indexedDB": [build_database({})]} for origin in origins[:3]]
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=tmp_path)) as browser:
        await (await browser.profile_context()).set_storage_state({"origins": entries + databases})
    indexed_db_dir = (tmp_path / "Default" / "IndexedDB").rename(tmp_path / "moved")
    assert list(tmp_path.glob("Default/Local Storage/leveldb/*.ldb"))
    assert list_profile_origins(tmp_path) == set(origins)
    shutil.rmtree(tmp_path / "Default" / "Local Storage")
    indexed_db_dir.rename(tmp_path / "Default" / "IndexedDB")
    assert list_profile_origins(tmp_path) == set(origins[:3])
