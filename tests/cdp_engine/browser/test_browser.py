import pytest

from cdp_engine import Browser, BrowserOptions, ContextOptions, InvalidInput, Ledger


async def test_a_second_profile_context_call_cannot_drop_its_options():
    async with await Browser.open(BrowserOptions(headless=True)) as browser:
        context = await browser.profile_context(ContextOptions(block_service_workers=True))
        assert await browser.profile_context() is context
        assert await browser.profile_context(ContextOptions(block_service_workers=True)) is context
        with pytest.raises(InvalidInput, match="already open with other options"):
            await browser.profile_context(ContextOptions(block_service_workers=True, allowed_origins=["example.com"]))
        with pytest.raises(InvalidInput, match="another ledger"):
            await browser.profile_context(ledger=Ledger())


async def test_on_close_receives_the_close_error():
    errors = []
    async with await Browser.open(BrowserOptions(headless=True)) as browser:
        browser.on_close(errors.append)
        assert (browser.kind, browser.is_headless, browser.close_error) == ("launched", True, None)
    assert errors == [browser.close_error]
