"""`cdp-engine doctor`."""

import asyncio
import platform
from dataclasses import replace
from importlib.metadata import version

import click

from ..errors import EngineError
from ..launcher.connect import connect_browser
from ..launcher.executables import choose_browser, find_browsers
from ..launcher.host import Host, get_cache_directory
from ..launcher.options import BrowserOptions
from ..launcher.profiles import list_profiles
from ..launcher.versions import MIN_MAJOR_VERSION, is_outdated
from .arguments import add_launch_options


@click.command()
@add_launch_options
def doctor(browser_options: BrowserOptions) -> None:
    """List the browsers found, launch each one that would be used, and explain any failure."""
    host = Host.current()
    click.echo(f"cdp-engine {version('cdp-engine')}, Python {platform.python_version()}, {host.system} {host.machine}")
    click.echo(f"Display: {'found' if host.has_display else 'none, so browsers run headless'}")
    if browser_options.sandbox is None and host.is_root:
        click.echo("Sandbox: off, as Chromium has none for root")
    else:
        click.echo(f"Sandbox: {'off' if browser_options.sandbox is False else 'on'}")
    click.echo(f"Cache directory: {get_cache_directory()}")
    click.echo(f"Profiles: {', '.join(list_profiles()) or 'none'}")
    for browser in find_browsers(host):
        version_note = f", older than Chromium {MIN_MAJOR_VERSION}" if is_outdated(browser.path, host) else ""
        click.echo(f"Found {browser.path} ({browser.source}{version_note})")

    persistent = replace(browser_options, profile=BrowserOptions.DEFAULT_PROFILE)
    if not all(
        [
            _check_launch("Isolated sessions", browser_options, host),
            _check_launch("Persistent profiles", persistent, host),
        ]
    ):
        raise SystemExit(1)


def _check_launch(purpose: str, options: BrowserOptions, host: Host) -> bool:
    try:
        path = choose_browser(options, host, headless=not host.has_display).path
        # With a temporary profile, so that the default one is not modified.
        product = asyncio.run(_probe_browser(replace(options, executable_path=path, profile=None)))
    except EngineError as error:
        click.echo(f"{purpose}: FAILED. {error}")
        return False
    click.echo(f"{purpose}: ok, {product} at {path}")
    return True


async def _probe_browser(options: BrowserOptions) -> str:
    """Open a page and return the browser's version. A browser can start and yet have no working renderer."""
    browser = await connect_browser(options)
    try:
        root = browser.connection.root
        target = await root.send("Target.createTarget", {"url": "about:blank"})
        attached = await root.send("Target.attachToTarget", {"targetId": target["targetId"], "flatten": True})
        await browser.connection.sessions[attached["sessionId"]].send("Accessibility.getFullAXTree")
        return browser.version
    finally:
        await browser.close()
