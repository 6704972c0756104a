"""The console log."""

from typing import Literal

from pydantic import Field

from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext
from .log_output import LogArgs, add_log


class ConsoleArgs(LogArgs):
    level: Literal["error", "warning", "info", "debug"] | None = Field(None, description="The least severe")


@tool(Effect.READ_ONLY)
async def browser_console_messages(context: ToolContext, args: ConsoleArgs, response: Response) -> None:
    """The page's console messages and uncaught errors."""
    tab = await context.get_tab()
    messages, dropped_count = tab.console_messages(args.level or context.settings.console_level, all_pages=args.all)
    lines = [message.describe(context.redact) for message in messages]
    await add_log(context, args, response, lines, dropped_count=dropped_count, kind="console")
