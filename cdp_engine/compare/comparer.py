"""One Chromium with both the engine and Playwright attached to it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import BrowserContext, Error, Page, async_playwright

from ..browser.browser import Browser
from ..browser.context import Context
from ..browser.tab import Tab
from ..errors import DeadlineExceeded, EngineError, LaunchError, NavigationError
from ..launcher.discovery import read_websocket_url
from ..launcher.options import BrowserOptions
from ..page.context_options import ContextOptions
from ..snapshot.builder import SnapshotFormat
from .engine_snapshot import capture_engine_snapshot
from .playwright_snapshot import capture_playwright_snapshot
from .ref_survival import SnapshotPair, measure_ref_survival
from .results import Comparison
from .screenshots import take_screenshots


class Comparer:
    """Created by `open_comparer`. Pages share the cookies of `context`, so a login there applies to them."""

    def __init__(self, context: Context, playwright_context: BrowserContext) -> None:
        self.context = context
        self._playwright_context = playwright_context

    async def compare(
        self, url: str, *, survival: bool = True, screenshots: bool = False, timeout: float = 180
    ) -> Comparison:
        """Each page gets a tab of its own, so that one that hangs does not block the next."""
        try:
            async with asyncio.timeout(timeout), self.open_shared_tab() as (tab, playwright_page):
                await tab.navigate(url)
                while tab.dialog:
                    await tab.handle_dialog(accept=False)
                if status := tab.report_events().status:
                    raise NavigationError(f"The page answered {status}.")
                return await _compare_page(url, tab, playwright_page, survival, screenshots)
        except TimeoutError as error:
            raise DeadlineExceeded(f"The comparison did not finish in {timeout:g} s.") from error
        except Error as error:
            raise EngineError(f"Playwright failed: {error.message}") from error

    @asynccontextmanager
    async def open_shared_tab(self) -> AsyncIterator[tuple[Tab, Page]]:
        """A new tab, as the engine's Tab and as Playwright's Page."""
        async with self._playwright_context.expect_page() as opened:
            tab = await self.context.new_tab()
        try:
            playwright_page = await opened.value
            playwright_page.on("dialog", lambda _dialog: None)  # Without a handler, Playwright dismisses dialogs.
            yield tab, playwright_page
        finally:
            await tab.close()


@asynccontextmanager
async def open_comparer(
    browser_options: BrowserOptions | None = None, snapshot_format: SnapshotFormat = "compact"
) -> AsyncIterator[Comparer]:
    if not hasattr(Page, "aria_snapshot_json"):
        raise LaunchError("This Playwright is too old for the comparison. Run: pip install --upgrade playwright")
    async with AsyncExitStack() as stack:
        temporary_directory = TemporaryDirectory(prefix="cdp-engine-compare-", ignore_cleanup_errors=True)
        stack.push_async_callback(asyncio.to_thread, temporary_directory.cleanup)
        directory = Path(temporary_directory.name)
        options = replace(
            browser_options or BrowserOptions(),
            headless=True,
            user_data_dir=directory / "profile",
            args=("--remote-debugging-port=0",),
        )
        browser = await stack.enter_async_context(await Browser.open(options))
        context = await browser.profile_context(
            ContextOptions(snapshot_format=snapshot_format, downloads_dir=directory)
        )
        await context.new_tab()  # A browser may exit when its last tab closes.
        playwright = await stack.enter_async_context(async_playwright())
        url = await asyncio.to_thread(read_websocket_url, directory / "profile")
        try:
            playwright_browser = await playwright.chromium.connect_over_cdp(url, no_defaults=True)
        except Error as error:
            raise LaunchError(f"Playwright could not attach to the browser: {error.message}") from error
        yield Comparer(context, playwright_browser.contexts[0])


async def capture_snapshots(tab: Tab, playwright_page: Page) -> SnapshotPair:
    ours = await capture_engine_snapshot(tab)
    tab.page.stop_prefetch()  # It would count against Playwright's time.
    return ours, await capture_playwright_snapshot(
        playwright_page, {frame.id: frame.serial for frame in tab.page.frames}
    )


async def _compare_page(url: str, tab: Tab, playwright_page: Page, survival: bool, screenshots: bool) -> Comparison:
    snapshots = await capture_snapshots(tab, playwright_page)
    result = Comparison(url, *snapshots)
    if screenshots:
        result.screenshots = await take_screenshots(tab, [pair.key for pair in result.differing])
    if survival:
        result.survival = await measure_ref_survival(
            tab.page, snapshots, lambda: capture_snapshots(tab, playwright_page)
        )
    return result
