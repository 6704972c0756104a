"""`cdp-engine replay`."""

import asyncio
import os
import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from ..browser.browser import Browser
from ..errors import EngineError, InvalidInput
from ..launcher.options import BrowserOptions
from ..page.context_options import Timeouts
from ..recording.html_trace import Trace
from ..recording.junit import Case, junit_xml
from ..recording.replay import Replay
from ..recording.session_file import load_script
from ..utils.file_names import create_unique_file
from ..utils.secrets_file import parse_secrets
from ..utils.text import to_single_line
from .arguments import add_launch_options

_FILE_PATH = click.Path(dir_okay=False, path_type=Path)


class _SetupError(click.ClickException):
    exit_code = 2


@click.command()
@click.argument("files", nargs=-1, required=True, type=_FILE_PATH, metavar="FILE...")
@click.option("--base-url", default="", metavar="URL", help="Where the app is now, instead of where it was recorded.")
@click.option("--repeat", type=click.IntRange(1, 100_000), default=1, metavar="N", help="Run each file N times.")
@click.option("--shard", default="1/1", metavar="K/N", help="Run only every Nth file, from the Kth in sorted order.")
@click.option("--junit", type=_FILE_PATH, help="Write JUnit XML to this file.")
@click.option("--secrets", type=click.File("rb"), help="A dotenv file, read before the environment.")
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 600),
    default=Timeouts.action,
    metavar="SECONDS",
    help=f"How long a step waits for its element or its check ({Timeouts.action:g}).",
)
@click.option(
    "--output-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=".cdp-engine",
    help="Where the traces of failed runs go (.cdp-engine).",
)
@click.option("--trace/--no-trace", default=True, help="Without traces, a run is faster: it takes no screenshots.")
@click.option("--headed", is_flag=True, help="Show the browser.")
@add_launch_options
def replay(
    files: tuple[Path, ...],
    base_url: str,
    repeat: int,
    shard: str,
    junit: Path | None,
    secrets: BinaryIO | None,
    timeout: float,
    output_dir: Path,
    trace: bool,
    headed: bool,
    browser_options: BrowserOptions,
) -> None:
    """Run recorded sessions again, with no Playwright and no model.

    Exits with 0 if every run passed, 1 if any failed, and 2 if they could not be run.
    """
    cases: list[Case] = []
    try:
        file_secrets = parse_secrets(secrets.read(), getattr(secrets, "name", "stdin")) if secrets else {}
        values = {**os.environ, **{name: value for name, value in file_secrets.items() if value}}
        replays = {
            file: Replay(load_script(file), values, base_url, Timeouts(action=timeout), trace)
            for file in _select_shard(files, shard)
        }
        if junit:
            _write_junit(junit, cases)  # Fails early on a bad path, and replaces a stale report.
        try:
            options = replace(browser_options, headless=not headed)
            asyncio.run(_run_replays(replays, repeat, options, output_dir, cases))
        finally:
            if junit:
                _write_junit(junit, cases)
    except (EngineError, OSError, UnicodeError) as error:
        raise _SetupError(str(error)) from error
    failure_count = sum(bool(case.failure) for case in cases)
    for file, file_replay in replays.items():
        if 0 < (count := sum(bool(case.failure) for case in cases if case.file == file)) < repeat:
            click.echo(f"Flaky: {to_single_line(file_replay.script.name)} failed {count} of {repeat} runs.")
    click.echo(f"{len(cases) - failure_count} passed, {failure_count} failed.")
    sys.exit(1 if failure_count else 0)


def _select_shard(files: tuple[Path, ...], shard: str) -> list[Path]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InvalidInput(f"--shard must be K/N with K from 1 to N, such as 2/3, got {shard!r}.")
    return sorted(set(files))[int(match[1]) - 1 :: int(match[2])]


def _write_junit(path: Path, cases: list[Case]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(junit_xml(cases), encoding="utf-8")


def _write_trace(trace: Trace, output_directory: Path, session_file: Path) -> Path:
    path = create_unique_file(output_directory, f"trace-{session_file.stem}.html")
    path.write_text(trace.html(), encoding="utf-8", errors="replace")
    return path


async def _run_replays(
    replays: dict[Path, Replay], repeat: int, options: BrowserOptions, output_dir: Path, cases: list[Case]
) -> None:
    runs = [
        (file, file_replay, run_number) for file, file_replay in replays.items() for run_number in range(1, repeat + 1)
    ]
    async with await Browser.open(options) as browser:
        for index, (file, file_replay, run_number) in enumerate(runs, 1):
            if browser.close_error:
                raise browser.close_error
            name = to_single_line(file_replay.script.name) + (f" (run {run_number})" if repeat > 1 else "")
            label, is_terminal = f"[{index}/{len(runs)}] {name}", sys.stderr.isatty()
            length = len(file_replay.script.steps)
            with click.progressbar(
                length=length, label=label, file=sys.stderr, hidden=not is_terminal, show_pos=True
            ) as bar:
                result = await file_replay.run(browser, partial(bar.update, 1))
            trace = await asyncio.to_thread(_write_trace, result.trace, output_dir, file) if result.trace else None
            cases.append(Case(file, name, result.seconds, result.failure, trace))
            status = click.style("FAILED", fg="red") if result.failure else click.style("passed", fg="green")
            details = [*result.failure.splitlines(), file_replay.script.caveat, f"Trace: {trace}" if trace else ""]
            click.echo("\n  ".join([f"{label} {status} in {result.seconds:.1f} s", *filter(None, details)]))
