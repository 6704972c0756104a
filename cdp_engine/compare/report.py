"""The comparison as one self-contained HTML page."""

import base64
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from . import tables
from .results import Comparison, Failure, Metrics


def render_html_report(pages: Sequence[Comparison], failures: Sequence[Failure]) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    template = environment.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    return template.render(pages=pages, failures=failures, total=Metrics.from_comparisons(pages), tables=tables)
