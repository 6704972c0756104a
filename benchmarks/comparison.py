"""The figures of docs/comparison.md: `python -m benchmarks.comparison [SET...]`.

A set is python, postgresql, widgets, django, or a directory of HTML files.
"""

import asyncio
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import orjson

from benchmarks.pages import MANUALS
from cdp_engine.cli.arguments import add_launch_options
from cdp_engine.compare import tables
from cdp_engine.compare.comparer import open_comparer
from cdp_engine.compare.results import Metrics, to_json
from tests.support import PROJECT_ROOT
from tests.support.django_admin import PASSWORD, USER, start_admin

DIRECTORIES = {
    **MANUALS,
    "widgets": PROJECT_ROOT / "tests/cdp_engine/compare/pages",
}
ADMIN_PAGES = [
    *("", "auth/", "password_change/", "auth/group/", "auth/group/add/", "auth/group/1/change/"),
    *("auth/user/", "auth/user/?q=user01&is_staff__exact=1", "auth/user/add/"),
    *(f"auth/user/2/{view}/" for view in ("change", "password", "history", "delete")),
]
SAMPLE_SIZE = 40


async def compare_admin(comparer, admin, pages=ADMIN_PAGES, **options):
    """The login page, and then the pages behind it."""
    results = [await comparer.compare(f"{admin.url}login/", **options)]
    async with comparer.open_shared_tab() as (tab, _):
        await tab.navigate(admin.url)
        await tab.type("#id_username", USER)
        await tab.type("#id_password", PASSWORD, submit=True)
    return results + [await comparer.compare(admin.url + page, **options) for page in pages]


async def compare_set(comparer, name, seed, **options):
    if name == "django":
        with TemporaryDirectory() as directory, start_admin(Path(directory), users=150) as admin:
            return await compare_admin(comparer, admin, **options)
    files = sorted(DIRECTORIES.get(name, Path(name)).resolve().rglob("*.html"))
    if not files:
        raise click.ClickException(f"The set {name} has no pages. Is its package installed?")
    sample = sorted(random.Random(seed).sample(files, min(SAMPLE_SIZE, len(files))))
    return [await comparer.compare(file.as_uri(), timeout=900, **options) for file in sample]


@click.command(help=__doc__)
@click.argument("sets", nargs=-1)
@click.option("--seed", default=2, help=f"Chooses the {SAMPLE_SIZE} pages of a larger set.")
@click.option("--survival/--no-survival", default=True)
@click.option("--format", "snapshot_format", type=click.Choice(["compact", "playwright"]), default="compact")
@click.option("--details", type=click.Path(file_okay=False, exists=True, path_type=Path), help="A directory for JSON.")
@add_launch_options
def main(sets, seed, survival, snapshot_format, details, browser_options):
    async def compare_sets():
        print(" | ".join(tables.HEADINGS))
        for name in sets or (*DIRECTORIES, "django"):
            async with open_comparer(browser_options, snapshot_format) as comparer:  # Refs count from 1 again.
                pages = await compare_set(comparer, name, seed, survival=survival)
            metrics = Metrics.from_comparisons(pages)
            print(
                " | ".join(tables.format_row(name, metrics)),
                *tables.format_survival_lines(metrics),
                sep="\n  ",
                flush=True,
            )
            if details:
                (details / f"{Path(name).name}.json").write_bytes(orjson.dumps(to_json(pages, [])))

    asyncio.run(compare_sets())


if __name__ == "__main__":
    main()
