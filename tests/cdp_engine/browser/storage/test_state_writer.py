"""A `set_storage_state` that fails or is interrupted restores the earlier state."""

import asyncio

import anyio
import pytest

from cdp_engine import DeadlineExceeded, InvalidInput
from cdp_engine.browser.storage.cookies import Cookies
from cdp_engine.browser.storage.indexed_db import IndexedDB
from cdp_engine.page.web_storage import WebStorage
from tests.cdp_engine.browser.storage.databases import build_database, build_token_state


def build_login(site, user):
    entry = {"localStorage": [{"name": user, "value": "1"}], "indexedDB": [build_database({"user": user})]}
    return {
        "cookies": [{"name": user, "value": "1", "domain": "127.0.0.1"}],
        "origins": [{"origin": origin, **entry} for origin in (site.url, site.other_url)],
    }


@pytest.mark.parametrize("interruption", ["asyncio", "anyio", "timeout"])
@pytest.mark.parametrize(
    ("owner", "method"), [(Cookies, "clear"), (WebStorage, "clear"), (IndexedDB, "import_database")]
)
async def test_an_interrupted_write_is_rolled_back(browser, context, site, monkeypatch, owner, method, interruption):
    async def get_raw_cookies():
        return (await browser.root.send("Storage.getCookies", context.scope))["cookies"]

    await context.set_storage_state(build_login(site, "alice"))
    expected = await context.storage_state(), await get_raw_cookies()
    original, scope = getattr(owner, method), anyio.CancelScope()

    async def run_then_interrupt(*arguments):
        monkeypatch.undo()
        await original(*arguments)
        if interruption == "timeout":
            raise DeadlineExceeded("No answer.")
        (task if interruption == "asyncio" else scope).cancel()

    async def replace_state():
        with scope:
            await context.set_storage_state(build_login(site, "bob"))

    monkeypatch.setattr(owner, method, run_then_interrupt)
    task = asyncio.create_task(replace_state())
    await asyncio.wait([task])
    assert task.cancelled() or scope.cancelled_caught or isinstance(task.exception(), DeadlineExceeded)
    assert (await context.storage_state(), await get_raw_cookies()) == expected


@pytest.mark.parametrize("fault", ["cookie", "quota"])
async def test_a_state_that_the_browser_rejects_changes_nothing(context, site, fault):
    await context.set_storage_state(build_token_state(site, "old"))
    expected, invalid_state = await context.storage_state(), build_token_state(site, "new")
    if fault == "cookie":
        invalid_state["cookies"].append({"name": "broken", "value": "a;b", "domain": "127.0.0.1"})
    else:
        invalid_state["origins"].append(
            {"origin": site.other_url, "localStorage": [{"name": "big", "value": "x" * 6_000_000}]}
        )
    with pytest.raises(InvalidInput, match='"broken"' if fault == "cookie" else "Quota"):
        await context.set_storage_state(invalid_state)
    assert await context.storage_state() == expected
