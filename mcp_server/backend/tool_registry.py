"""Looks up a tool by name, and binds it to a call's arguments."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from cdp_engine import InvalidInput
from cdp_engine.utils.text import quote_text, to_single_line, truncate

from .arguments import LEGACY_PARAMETER_NAMES
from .client_arguments import is_known_client_argument, resembles_parameter
from .response import Response
from .tool import Effect, Tool
from .tool_context import BoundTool, ToolContext

_PLAYWRIGHT_ONLY_TOOL_NAMES = ("browser_run_code_unsafe", "browser_run_code")


class ToolRegistry:
    def __init__(self, tools: Sequence[Tool], capabilities: Collection[str]) -> None:
        self.enabled_tools = [tool for tool in tools if tool.capability is None or tool.capability in capabilities]
        self._tools_by_name = {tool.name: tool for tool in tools}

    def bind_tool(self, context: ToolContext, name: str, arguments: dict[str, Any], response: Response) -> BoundTool:
        """Validate a call without running it. An argument that cannot have been meant for the tool is dropped."""
        tool = self._get_enabled_tool(name)
        accepted_names = {*tool.parameter_names, *LEGACY_PARAMETER_NAMES}
        unknown_names = [key for key, value in arguments.items() if key not in accepted_names and value is not None]
        client_names = {key for key in unknown_names if is_known_client_argument(key)}
        ignored_names = [key for key in unknown_names if key not in client_names and self._can_ignore(tool, key)]
        dropped_names = client_names.union(ignored_names)
        args = tool.parse_arguments({key: value for key, value in arguments.items() if key not in dropped_names})
        if ignored_names:
            names = to_single_line(truncate(context.redact(", ".join(ignored_names)), 200))
            response.add_event(f"Ignored, as {tool.name} has no such argument: {names}")
        return partial(tool.run, context, args, response)

    def _get_enabled_tool(self, name: str) -> Tool:
        if name in _PLAYWRIGHT_ONLY_TOOL_NAMES:
            raise InvalidInput(f"{name} needs Playwright itself. Use browser_evaluate or browser_batch.")
        if not (tool := self._tools_by_name.get(name)):
            raise InvalidInput(f"There is no tool {quote_text(truncate(name, 80))}.")
        if tool not in self.enabled_tools:
            raise InvalidInput(f"{name} is off. Start the server with --caps={tool.capability}.")
        return tool

    def _can_ignore(self, tool: Tool, argument_name: str) -> bool:
        """Never for a mutation: without the argument, it may close, clear or replace something else."""
        if tool.effect is Effect.MUTATION or resembles_parameter(argument_name, tool.parameter_names):
            return False
        return not any(argument_name in other.parameter_names for other in self._tools_by_name.values())
