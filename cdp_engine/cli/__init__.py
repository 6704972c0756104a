"""The `cdp-engine` command."""

from importlib import import_module
from typing import Any

import click

from ..errors import EngineError

_COMMAND_NAMES = ["snapshot", "replay", "compare", "doctor", "install"]


class _LazyGroup(click.Group):
    """Imports each command on demand, from the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMAND_NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f".{cmd_name}", __name__), cmd_name) if cmd_name in _COMMAND_NAMES else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EngineError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_LazyGroup)
@click.version_option(package_name="cdp-engine")
def main() -> None:
    """Drive Chromium over raw CDP. The MCP server is the separate command cdp-engine-mcp."""
