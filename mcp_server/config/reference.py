"""Generates the tables of settings in docs/migrating.md: python -m mcp_server.config.reference"""

from collections.abc import Iterable

from .model import OPTIONS
from .option import Option
from .unsupported import UNSUPPORTED_OPTIONS


def render_reference() -> str:
    return (
        f"### Supported\n\n{_render_table('Meaning', OPTIONS.values())}\n"
        f"### Refused at start\n\n{_render_table('Why, and what to use', UNSUPPORTED_OPTIONS.values())}"
    )


def _render_table(description_heading: str, options: Iterable[Option]) -> str:
    rows = [["Flag", "Variable", "Config key", description_heading], ["---"] * 4]
    rows += [
        [*map(_format_names, (option.flag, option.variable, option.keys)), option.description] for option in options
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _format_names(names: str | None) -> str:
    return ", ".join(f"`{name}`" for name in (names or "").replace("/", " ").split())


if __name__ == "__main__":
    print(render_reference(), end="")
