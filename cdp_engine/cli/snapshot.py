"""`cdp-engine snapshot`."""

import asyncio
from dataclasses import replace

import click

from ..browser.browser import Browser
from ..launcher.options import BrowserOptions
from ..page.context_options import ContextOptions
from ..snapshot.builder import SnapshotFormat
from .arguments import add_launch_options, resolve_page_url

_MAX_DIALOG_COUNT = 50


@click.command()
@click.argument("page", metavar="URL_OR_FILE")
@click.option("--format", "snapshot_format", type=click.Choice(["compact", "playwright"]), default="compact")
@click.option(
    "--budget", type=click.IntRange(min=500), help="Truncate the snapshot to this many bytes, as an agent sees it."
)
@click.option("--urls", is_flag=True, help="Include the URL of each link.")
@add_launch_options
def snapshot(
    page: str, snapshot_format: SnapshotFormat, budget: int | None, urls: bool, browser_options: BrowserOptions
) -> None:
    """Print a page's accessibility snapshot, with refs."""
    url = resolve_page_url(page)

    async def take_snapshot() -> str:
        async with await Browser.open(replace(browser_options, headless=True)) as browser:
            tab = await (await browser.new_context(ContextOptions(snapshot_format=snapshot_format))).new_tab()
            await tab.navigate(url)
            for _ in range(_MAX_DIALOG_COUNT):  # With one still open, the snapshot fails and names it.
                if tab.dialog:
                    await tab.handle_dialog(accept=False)
            if status := tab.report_events().status:
                click.echo(f"The page answered {status}.", err=True)
            return await tab.snapshot(budget=budget, urls=urls)

    click.echo(asyncio.run(take_snapshot()).encode())
