"""Runs one call: validates the arguments, runs the tool, and adds what has happened in the browser."""

import logging
import time
from typing import Any

from cdp_engine import EngineError, NavigationError, PageHung
from cdp_engine.utils.text import to_single_line, truncate

from .client_session import ClientSession
from .page_report import add_page_report
from .response import Response
from .tool import NestedToolError
from .tool_context import ToolContext
from .tool_registry import ToolRegistry

logger = logging.getLogger(__name__)


async def dispatch_call(client: ClientSession, tools: ToolRegistry, name: str, arguments: dict[str, Any]) -> Response:
    """A failure is returned in `Response.error`. Only the caller's own cancellation is raised."""
    response = await client.run_call(lambda: _handle_call(client, tools, name, arguments))
    if response is None:
        response = Response.from_settings(client.settings)
        response.error = "The call was cut short, as its client left or the server is stopping."
    return response


async def _handle_call(client: ClientSession, tools: ToolRegistry, name: str, arguments: dict[str, Any]) -> Response:
    start_time = time.monotonic()
    response = Response.from_settings(client.settings)
    context = ToolContext(client, response, tools.bind_tool)
    try:
        client.tab_reporter.add_closed_tabs(response)  # First, to exclude the tabs that the tool closes itself.
        is_page_readable = await _run_tool(context, name, arguments, response)
        await add_page_report(context, client.tab_reporter, response, is_page_readable=is_page_readable)
        client.tab_reporter.add_background_downloads(response)
        await client.tab_reporter.add_tab_list(response)
        await client.recorder.save_session_file(response)
        await client.tracer.add_call(name, arguments, response, context.locked_tab, time.monotonic() - start_time)
    except Exception as error:  # An MCP SDK would tell the client only that something went wrong.
        logger.exception("%s failed", name)
        cause = to_single_line(truncate(client.redact(repr(error)), 500))
        response.error = f"cdp-engine has a fault: {cause}. The call may or may not have taken effect."
    finally:
        context.unlock_tab()
    client.enforce_output_quota()
    response.events[:0] = client.pop_notices()
    return response


async def _run_tool(context: ToolContext, name: str, arguments: dict[str, Any], response: Response) -> bool:
    """Return whether the page can be read afterwards."""
    try:
        await context.bind_tool(name, arguments)()
    except EngineError as error:
        response.error = str(error)
        cause = error.__cause__ if isinstance(error, NestedToolError) else error
        return not isinstance(cause, PageHung | NavigationError)
    return True
