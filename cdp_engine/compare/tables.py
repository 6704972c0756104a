"""The metrics as rows of text, for the terminal and the HTML report."""

import math
from collections.abc import Sequence

from ..utils.text import to_single_line, truncate
from .results import Comparison, Failure, Metrics

HEADINGS = (
    *("Page", "Operable", "Ref", "Role+name", "State", "Value", "Only ours", "Only PW", "Text lost"),
    *("Our chars", "PW chars", "Smaller", "Our ms", "PW ms"),
)
_MAX_PAGE_NAME_LENGTH = 32
_MAX_LISTED_DIFFERENCE_COUNT = 15


def format_rows(pages: Sequence[Comparison]) -> list[list[str]]:
    """One row for each page, and a total if there are several."""
    total = [format_row("Total", Metrics.from_comparisons(pages))] if len(pages) > 1 else []
    return [format_row(format_page_name(page.page), Metrics.from_comparisons([page])) for page in pages] + total


def format_row(label: str, metrics: Metrics) -> list[str]:
    counts = (metrics.only_ours, metrics.only_theirs, metrics.lost_passages)
    return [
        label,
        f"{metrics.operable:,}",
        *(format_percent(metrics, aspect) for aspect in ("ref", "role_and_name", "states", "value")),
        *(f"{count:,}" for count in (*counts, metrics.our_characters, metrics.their_characters)),
        f"{metrics.times_smaller:.2f}x",
        *(f"{seconds * 1000:,.0f}" for seconds in (metrics.our_seconds, metrics.their_seconds)),
    ]


def format_percent(metrics: Metrics, aspect: str) -> str:
    """Rounded down, so that 100% means all."""
    return f"{math.floor(round(metrics.get_percent(aspect) * 100, 6)) / 100:g}%"


def format_page_name(page: str) -> str:
    name = to_single_line(page.removeprefix("https://").removeprefix("http://"))
    name = name.rpartition("/")[2] if name.startswith("file:") else name
    return name if len(name) <= _MAX_PAGE_NAME_LENGTH else "…" + name[1 - _MAX_PAGE_NAME_LENGTH :]


def format_survival_lines(metrics: Metrics) -> list[str]:
    return [
        f"Refs kept after a {trial.change}: ours {trial.ours}, Playwright {trial.theirs}, of {trial.tried}"
        for trial in metrics.survival
    ]


def render_terminal_report(pages: Sequence[Comparison], failures: Sequence[Failure]) -> str:
    parts = (
        [
            _align_columns([HEADINGS, *format_rows(pages)]),
            format_survival_lines(Metrics.from_comparisons(pages)),
            _format_differences(pages),
        ]
        if pages
        else []
    )
    parts.append([f"Failed: {to_single_line(failure.page)}: {to_single_line(failure.error)}" for failure in failures])
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _align_columns(table: Sequence[Sequence[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return ["  ".join([label.ljust(first), *map(str.rjust, cells, widths, strict=False)]) for label, *cells in table]


def _format_differences(pages: Sequence[Comparison]) -> list[str]:
    differences = [(page, pair) for page in pages for pair in page.differing if pair.operable and pair.theirs]
    lines = [
        f"{format_page_name(page.page)}: {', '.join(pair.differences)}\n"
        f"  ours:       {truncate(str(pair.ours or '-'), 140)}\n"
        f"  Playwright: {truncate(str(pair.theirs), 140)}"
        for page, pair in differences[:_MAX_LISTED_DIFFERENCE_COUNT]
    ]
    if (omitted_count := len(differences) - _MAX_LISTED_DIFFERENCE_COUNT) > 0:
        lines.append(f"… {omitted_count} more operable elements differ. --json and --html list them all.")
    return lines
