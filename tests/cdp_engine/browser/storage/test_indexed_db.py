"""IndexedDB in a storage state."""

import json

import pytest
from playwright.async_api import async_playwright

from cdp_engine import BrowserOptions, InvalidInput, read_storage_state
from cdp_engine.browser.storage import state_reader
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host
from tests.cdp_engine.browser.storage.databases import (
    CREATE_SAMPLE,
    DUMP,
    build_database,
    build_put_script,
    build_state,
    dump_databases,
)


@pytest.fixture
async def second_tab(browser):
    context = await browser.new_context()
    yield await context.new_tab()
    await context.close()


async def test_round_trip_with_playwright(tab, second_tab, site, tmp_path):
    url = site.add("App")
    await tab.navigate(url)
    await tab.evaluate(CREATE_SAMPLE)
    expected = await dump_databases(tab)
    assert len(expected) == 19
    await tab.evaluate(build_put_script("{avatar: new Blob(['x'])}", name="files"))
    state = await tab.context.storage_state()
    assert state["omitted"]  # Playwright must accept this key too.
    state["origins"][0]["indexedDB"].pop()
    (tmp_path / "engine.json").write_text(json.dumps(state))

    executable = choose_browser(BrowserOptions(), Host.current(), headless=True).path
    async with async_playwright() as playwright:
        playwright_browser = await playwright.chromium.launch(executable_path=executable)
        page = await playwright_browser.new_page(storage_state=tmp_path / "engine.json")
        await page.goto(url)
        assert await page.evaluate(DUMP) == expected

        page = await playwright_browser.new_page()
        await page.goto(url)
        await page.evaluate(CREATE_SAMPLE)
        await page.context.storage_state(path=tmp_path / "playwright.json", indexed_db=True)

    await second_tab.context.set_storage_state(read_storage_state(tmp_path / "playwright.json"))
    await second_tab.navigate(url)
    assert await dump_databases(second_tab) == expected


async def test_values_that_plain_json_would_corrupt_survive_a_file(tab, second_tab, site, tmp_path):
    entries = """{
      cycle: (cycle => cycle.self = cycle)({}), shared: (item => [item, item])({}), zero: -0, date: new Date(NaN),
      surrogate: 'a\\ud83d', error: new RangeError('far'), deep: JSON.parse('['.repeat(300) + ']'.repeat(300)),
      proto: JSON.parse('{"__proto__": {"a": 1}}'), encodedProto: {...JSON.parse('{"__proto__": 1}'), big: 1n}}"""
    await tab.navigate(url := site.add("<script>localStorage.packed ??= 'a\\ud83d'</script>"))
    await tab.evaluate(build_put_script(entries))
    (tmp_path / "auth.json").write_text(json.dumps(await tab.context.storage_state()))
    await second_tab.context.set_storage_state(read_storage_state(tmp_path / "auth.json"))
    await second_tab.navigate(url)
    assert await dump_databases(second_tab) == await dump_databases(tab)
    assert (await second_tab.evaluate("escape(localStorage.packed)")).value == "a%uD83D"


async def test_records_with_no_encoding_are_named(tab, site):
    key = "await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt'])"
    await tab.navigate(site.add("App"))
    await tab.evaluate(build_put_script(f"{{user: 'alice', signer: {{key: {key}}}, avatar: new Blob(['x'])}}"))
    state = await tab.context.storage_state()
    assert state["origins"][0]["indexedDB"] == [build_database({"user": "alice"})]
    for sentence, parts in zip(state["omitted"], [("Blob", '"avatar"'), ("CryptoKey", '"signer"')], strict=True):
        assert all(part in sentence for part in (site.url, '"auth"', '"items"', *parts))


async def test_a_database_over_the_size_limit_is_named(tab, site, monkeypatch):
    monkeypatch.setattr(state_reader, "_MAX_INDEXED_DB_LENGTH", 1000)
    await tab.navigate(site.add("App"))
    await tab.evaluate(build_put_script("{blob: 'x'.repeat(2000)}", name="assets"))
    await tab.evaluate(build_put_script("{user: 'alice'}"))
    state = await tab.context.storage_state()
    assert state["origins"][0]["indexedDB"] == [build_database({"user": "alice"})]
    [sentence] = state["omitted"]
    assert '"assets"' in sentence and "size limit" in sentence


async def test_replacing_is_not_blocked_by_open_connections(context, tab, site):
    for origin in (site.other_url, site.url):
        await tab.navigate(f"{origin}/")
        await tab.evaluate(build_put_script("{user: 'alice', role: 'admin'}", version=3, keep_open=True))
        await tab.evaluate(build_put_script("{draft: 1}", name="drafts", keep_open=True))
    await tab.evaluate("void (connection.onclose = () => indexedDB.open('auth'))")
    state = build_state(site.url, build_database({"user": "bob"}))
    await context.set_storage_state(state)
    assert await context.storage_state() == state


async def test_replacing_succeeds_despite_a_page_that_reopens_the_database(context, tab, site):
    await tab.navigate(site.add("App"))
    await tab.evaluate(build_put_script("{user: 'alice'}"))
    await tab.evaluate("""new Promise(function connect(resolve) {
      indexedDB.open('auth').onsuccess = ({target: {result}}) => {
        window.connection = result;
        result.onversionchange = result.onclose = () => { result.close(); connect(resolve) };
        resolve();
      } })""")
    state = build_state(site.url, build_database({"user": "bob"}))
    await context.set_storage_state(state)
    assert await context.storage_state() == state


async def test_adding_keeps_other_records_and_databases(context, site):
    drafts = build_database({"draft": 1}, name="drafts")
    await context.set_storage_state(build_state(site.url, build_database({"theme": "dark", "user": "alice"}), drafts))
    await context.set_storage_state(build_state(site.url, build_database({"user": "bob"})), keep_existing=True)
    expected = build_state(site.url, build_database({"theme": "dark", "user": "bob"}), drafts)
    assert await context.storage_state() == expected

    newer = build_state(site.url, build_database({"user": "carol"}, version=2))
    with pytest.raises(InvalidInput, match=r'"auth".*another version'):
        await context.set_storage_state(newer, keep_existing=True)
    warnings = []
    await context.set_storage_state(newer, keep_existing=True, on_warning=warnings.append)
    assert len(warnings) == 1 and '"auth"' in warnings[0]
    assert await context.storage_state() == expected


@pytest.mark.parametrize("keep_existing", [False, True])
@pytest.mark.parametrize(
    ("record", "cause"),
    [({"key": None, "value": 1}, "DataError"), ({"key": 1, "valueEncoded": {"future": 1}}, "unknown encoding")],
)
async def test_a_rejected_database_changes_nothing(context, tab, site, record, cause, keep_existing):
    await tab.navigate(site.add("App"))
    await tab.evaluate(build_put_script("{user: 'alice', avatar: new Blob(['xyz'])}"))
    expected = await dump_databases(tab)
    invalid = build_database({}, name="invalid")
    invalid["stores"][0]["records"].append(record)
    state = build_state(site.url, build_database({"user": "bob"}), build_database({}, name="new"), invalid)
    with pytest.raises(InvalidInput, match=f'"invalid" of {site.url} was not restored.*{cause}'):
        await context.set_storage_state(state, keep_existing=keep_existing)
    assert await dump_databases(tab) == expected


async def test_a_duplicate_key_is_an_error(context, site):
    database = build_database({"user": "bob"})
    database["stores"][0]["records"] *= 2
    with pytest.raises(InvalidInput, match="ConstraintError"):
        await context.set_storage_state(build_state(site.url, database))
    assert (await context.storage_state())["origins"] == []
