"""Generates the tool reference: python -m mcp_server.tools.reference > docs/tools.md"""

from itertools import groupby
from typing import Any

from ..backend.tool import Effect, Tool
from . import TOOLS

_INTRODUCTION = """\
# Tools

<!-- The output of `python -m mcp_server.tools.reference`. -->

[Snapshots and replies](snapshots.md) explains refs, folds and targets. Two arguments recur, and are left out below:
`tab` is the id of the tab to use instead of the current one, and `element` (or `startElement` and `endElement`) is a
description for the person who approves the call, which has no effect. A `?` marks an optional argument.
"""
_COMMON_PARAMETER_NAMES = ("tab", "element", "startElement", "endElement")


def render_reference() -> str:
    parts = [_INTRODUCTION]
    for capability, tools in groupby(sorted(TOOLS, key=_get_capability), _get_capability):
        parts.append(f"## With `--caps={capability}`\n" if capability else "## On by default\n")
        parts += map(_render_tool, tools)
    return "\n".join(parts)


def _get_capability(tool: Tool) -> str:
    return tool.capability or ""


def _render_tool(tool: Tool) -> str:
    arguments = _render_parameters(tool.get_input_schema(), "")
    text = f"### {tool.name}\n\n{tool.description}{' Read-only.' * (tool.effect is Effect.READ_ONLY)}\n"
    return "\n".join([text, *arguments, ""]) if arguments else text


def _render_parameters(schema: dict[str, Any], indent: str) -> list[str]:
    lines = []
    for name, item in schema.get("properties", {}).items():
        if name not in _COMMON_PARAMETER_NAMES or "description" in item:
            optional_mark = "" if name in schema.get("required", ()) else "?"
            description = f": {item['description']}" if "description" in item else ""
            lines.append(f"{indent}- `{name}{optional_mark}` ({_render_type(item)}){description}")
            lines += _render_parameters(item.get("items", {}), indent + "  ")
    return lines


def _render_type(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    return f"list of {_render_type(schema['items'])}" if "items" in schema else str(schema["type"])


if __name__ == "__main__":
    print(render_reference(), end="")
