"""With `allow_file_urls` off, the tabs of an attached browser expose no local file."""

import pytest

from cdp_engine import Browser, BrowserOptions, ContextOptions, TargetGone


def create_private_file(directory):
    path = directory / "private.txt"
    path.write_text("not for pages")
    return path.as_uri()


async def test_files_that_the_user_opened_are_not_readable(site, tmp_path):
    profile, file_url = tmp_path / "profile", create_private_file(tmp_path)
    browser_options = BrowserOptions(headless=True, user_data_dir=profile, args=("--remote-debugging-port=0",))
    async with await Browser.open(browser_options) as owner:
        owner_context = await owner.profile_context()
        file_tab, history_tab = await owner_context.new_tab(), await owner_context.new_tab()
        await file_tab.navigate(file_url)
        await history_tab.navigate(file_url)
        await history_tab.navigate(page := site.add("Web"))
        async with await Browser.open(BrowserOptions(cdp_endpoint=str(profile))) as browser:
            context = await browser.profile_context(ContextOptions(allow_file_urls=False))
            assert file_url not in [tab.url for tab in context.tabs]
            tab = next(tab for tab in context.tabs if tab.url == page)
            await tab.go_back()
            report = await tab.report()
            assert "not for pages" not in report.text
            assert "allow_file_urls" in report.status


@pytest.mark.parametrize("timing", ["before the context", "after the context", "without discovery"])
async def test_an_unused_tab_that_its_owner_navigates_to_a_file_is_released(site, tmp_path, timing):
    profile, file_url = tmp_path / "profile", create_private_file(tmp_path)
    browser_options = BrowserOptions(headless=True, user_data_dir=profile, args=("--remote-debugging-port=0",))
    async with await Browser.open(browser_options) as owner:
        owner_tab = await (await owner.profile_context()).new_tab()
        await owner_tab.navigate(url := site.add("Web"))
        async with await Browser.open(BrowserOptions(cdp_endpoint=str(profile))) as browser:
            if timing == "before the context":
                await owner_tab.navigate(file_url)
            context = await browser.profile_context(ContextOptions(allow_file_urls=False))
            if timing != "before the context":
                tab = next(tab for tab in context.tabs if tab.url == url)
                if timing == "without discovery":  # As when the tab is first used before the event arrives.
                    await browser.root.send("Target.setDiscoverTargets", {"discover": False})
                await owner_tab.navigate(file_url)
                with pytest.raises(TargetGone, match="allow_file_urls"):
                    await tab.snapshot()
            assert not {url, file_url} & {tab.url for tab in context.tabs}
            for remaining_tab in list(context.tabs):
                assert "not for pages" not in await remaining_tab.snapshot()
        assert "not for pages" in await owner_tab.snapshot()
