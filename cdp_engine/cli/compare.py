"""`cdp-engine compare`."""

import asyncio
import sys
from importlib.util import find_spec
from pathlib import Path

import click
import orjson

from ..compare import tables
from ..compare.results import Comparison, Failure, Metrics, to_json
from ..errors import EngineError, InvalidInput
from ..launcher.options import BrowserOptions
from ..snapshot.builder import SnapshotFormat
from .arguments import add_launch_options, resolve_page_url
lazy from ..compare.comparer import open_comparer
lazy from ..compare.report import render_html_report


@click.command()
@click.argument("pages", metavar="URL_OR_FILE...", nargs=-1, required=True)
@click.option("--json", "print_json", is_flag=True, help="Print every metric and difference as JSON.")
@click.option("--html", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write a report here.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Exit with 1 if fewer of Playwright's operable elements have a ref of ours with the same role and name.",
)
@click.option("--format", "snapshot_format", type=click.Choice(["compact", "playwright"]), default="compact")
@click.option("--survival/--no-survival", default=True, help="Restyle, move and relabel elements to test their refs.")
@click.option("--timeout", type=click.FloatRange(min=0, min_open=True), default=180, help="Seconds for each page.")
@add_launch_options
def compare(
    pages: tuple[str, ...],
    print_json: bool,
    html: Path | None,
    fail_under: float | None,
    snapshot_format: SnapshotFormat,
    survival: bool,
    timeout: float,
    browser_options: BrowserOptions,
) -> None:
    """Compare our snapshot and refs with Playwright's.

    A page that fails does not stop the others, but makes the exit code 1.
    """
    if not find_spec("playwright"):
        raise click.ClickException("The comparison needs Playwright. Run: pip install 'cdp-engine[compare]'")
    if html and not html.parent.is_dir():
        raise InvalidInput(f"--html: the directory {html.parent} does not exist.")

    results: list[Comparison] = []
    failures: list[Failure] = []

    async def compare_all() -> None:
        progress = click.progressbar(
            pages, file=sys.stderr, show_pos=True, item_show_func=lambda page: page and tables.format_page_name(page)
        )
        async with open_comparer(browser_options, snapshot_format) as comparer:
            with progress:
                for page in progress:
                    try:
                        url = resolve_page_url(page)
                        results.append(
                            await comparer.compare(url, survival=survival, screenshots=bool(html), timeout=timeout)
                        )
                    except EngineError as error:
                        failures.append(Failure(page, str(error)))

    asyncio.run(compare_all())
    if print_json:
        click.echo(orjson.dumps(to_json(results, failures), option=orjson.OPT_INDENT_2))
    else:
        click.echo(tables.render_terminal_report(results, failures).encode())
    if html:
        html.write_text(render_html_report(results, failures), encoding="utf-8", errors="replace")
    total = Metrics.from_comparisons(results)
    if fail_under is not None and results and not total.operable:
        raise click.ClickException("Playwright found nothing operable, so there is no agreement to measure.")
    if fail_under is not None and total.get_percent("role_and_name") < fail_under:
        agreement = tables.format_percent(total, "role_and_name")
        raise click.ClickException(f"Role and name agree for {agreement}, which is under {fail_under:g}%.")
    if failures:
        raise click.ClickException(f"{len(failures)} of {len(pages)} pages could not be compared.")
