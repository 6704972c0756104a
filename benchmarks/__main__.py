"""python -m benchmarks [--peers DIRECTORY] [NAME]..."""

import asyncio
import tempfile
from pathlib import Path

import click

from benchmarks import admin, apps, features, footprint, scaling, soak, steps
from benchmarks.harness import Harness

BENCHMARKS = {
    module.__name__.rpartition(".")[2]: module for module in (steps, admin, apps, features, scaling, footprint, soak)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--peers", type=click.Path(exists=True, path_type=Path), help="Where npm has installed the peers.")
def main(names, peers):
    """Run the named benchmarks, or all of them, and print Markdown tables."""

    async def run_selected():
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory,
            Harness(Path(directory), peers) as harness,
        ):
            for name in names or BENCHMARKS:
                print(f"\n## {name}\n")
                await BENCHMARKS[name].run_benchmark(harness)

    asyncio.run(run_selected())


main()
