import pytest

from cdp_engine import Browser, BrowserOptions
from cdp_engine.browser import ax_update_probe
from tests.support.raw_cdp import open_connection, open_page_session
from tests.support.waiting import wait_until


@pytest.fixture
async def unknown_browser(monkeypatch):
    monkeypatch.setattr(ax_update_probe, "_UNTHROTTLED_MAJOR_VERSIONS", ())
    async with await Browser.open(BrowserOptions(headless=True)) as browser:
        yield browser


async def test_an_unknown_version_is_trusted_after_the_probe(unknown_browser):
    context = await unknown_browser.new_context()
    assert not context.state.reports_tree_updates
    await wait_until(lambda: context.state.reports_tree_updates)
    assert context.tabs == []


async def test_the_probe_restarts_if_its_context_closes(unknown_browser):
    first_context, second_context = await unknown_browser.new_context(), await unknown_browser.new_context()
    await first_context.close()
    await wait_until(lambda: second_context.state.reports_tree_updates)


async def test_the_probe_fails_while_updates_are_throttled(monkeypatch):
    monkeypatch.setattr(ax_update_probe, "AX_THROTTLE_SECONDS", 0)
    async with open_connection() as connection:
        results = [await ax_update_probe.probe_ax_updates(await open_page_session(connection)) for _ in range(3)]
    assert not all(results)
