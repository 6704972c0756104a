"""Options and argument parsing that several commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..errors import InvalidInput
from ..launcher.channels import CHANNELS
from ..launcher.options import BrowserOptions


def add_launch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags that choose and start a browser. `command` receives them as `browser_options`."""

    @click.option("--executable-path", type=click.Path(path_type=Path), help="The browser program to start.")
    @click.option("--browser", type=click.Choice(list(CHANNELS)), metavar="CHANNEL", help="Such as chrome or msedge.")
    @click.option("--sandbox/--no-sandbox", default=None, help="Chromium's sandbox. On by default, except for root.")
    @functools.wraps(command)
    def run_command(executable_path: Path | None, browser: str | None, sandbox: bool | None, **arguments: Any) -> None:
        options = BrowserOptions(executable_path=executable_path, channel=browser, sandbox=sandbox)
        command(browser_options=options, **arguments)

    return run_command


def resolve_page_url(page: str) -> str:
    """`page` is a URL or the path of a local file."""
    path = Path(page)
    if "://" not in page and not page.startswith("data:"):
        if os.path.isfile(page):  # noqa: PTH113 (Path.is_file raises for a long name)
            return path.resolve().as_uri()
        if page.startswith((".", "/", "~")) or (
            path.suffix in (".html", ".htm") and "." not in path.parent.as_posix()[1:]
        ):
            raise InvalidInput(f"There is no file {page}.")
    return page
