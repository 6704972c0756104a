"""`cdp-engine install`."""

import asyncio

import click

from ..launcher.executables import find_browsers
from ..launcher.host import Host, get_browsers_directory
from ..launcher.versions import is_outdated
lazy from ..launcher.install import (
    DEFAULT_CATALOGUE_URL,
    can_use_debian_packages,
    install_chrome_for_testing,
    install_debian_packages,
)


@click.command()
@click.option("--force", is_flag=True, help="Install even if a browser is already there.")
@click.option(
    "--catalogue",
    metavar="URL",
    envvar="CDP_ENGINE_CATALOGUE",
    help="Download from a mirror of Chrome for Testing's JSON list of versions.",
)
def install(force: bool, catalogue: str | None) -> None:
    """Install a browser, unless one is found that is neither outdated nor a snap.

    Root on Debian gets Debian's packages. Anyone else gets Chrome for Testing, in the cache directory.
    """
    host = Host.current()
    if force or all(browser.is_snap or is_outdated(browser.path, host) for browser in find_browsers(host)):
        _install_browser(host, catalogue)
    for browser in find_browsers(host):
        click.echo(f"{browser.source}: {browser.path}")


def _install_browser(host: Host, catalogue_url: str | None) -> None:
    if not catalogue_url and can_use_debian_packages(host):
        click.echo("Installing Debian's Chromium.", err=True)
        install_debian_packages(host)
    else:
        asyncio.run(install_chrome_for_testing(host, get_browsers_directory(), catalogue_url or DEFAULT_CATALOGUE_URL))
