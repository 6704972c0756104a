"""Handles MCP's tool requests through the backend, whatever the transport."""

import base64
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from cdp_engine import InvalidInput

from ..backend.client_registry import ClientRegistry
from ..backend.dispatcher import dispatch_call
from ..backend.response import Response
from ..backend.response_renderer import render_response
from ..backend.tool import Effect, Tool
from ..backend.tool_registry import ToolRegistry
from ..config import Settings
from ..tools import TOOLS
from .progress import report_progress
from .roots import normalize_root_uris, request_roots

type RequestContext = ServerRequestContext[Any, Any]


class CallChannel:
    """How a transport carries the messages of one call."""

    def __init__(self, context: RequestContext) -> None:
        self.context = context
        self.max_result_size: int | None = None

    async def send_progress(self, notification: types.ProgressNotification) -> None:
        await self.context.session.send_notification(notification, self.context.request_id)


def create_server(
    settings: Settings,
    clients: ClientRegistry,
    get_client_id: Callable[[RequestContext], str],
    open_channel: Callable[[RequestContext], CallChannel] = CallChannel,
) -> Server[Any]:
    """`get_client_id` raises InvalidInput to refuse a call."""
    tools = ToolRegistry(TOOLS, settings.caps)

    async def list_tools(_context: RequestContext, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_to_mcp_tool(tool) for tool in tools.enabled_tools])

    async def call_tool(
        context: RequestContext, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            client_id = get_client_id(context)
        except InvalidInput as error:
            return _to_mcp_result(Response(budget=settings.reply_budget, error=str(error)), settings)
        needs_roots = client_id not in clients and settings.follows_roots
        roots = await request_roots(context.session, params) if needs_roots else []
        if isinstance(roots, types.InputRequiredResult):
            return roots
        client = clients.ensure_session(client_id, roots)
        channel = open_channel(context)
        with report_progress((context.meta or {}).get("progress_token"), channel.send_progress):
            response = await dispatch_call(client, tools, params.name, params.arguments or {})
        if channel.max_result_size and settings.image_responses != "omit":
            _drop_oversized_images(response, channel.max_result_size - 2 * settings.reply_budget)
        return _to_mcp_result(response, settings)

    server = Server("cdp-engine", version=version("cdp-engine"), on_list_tools=list_tools, on_call_tool=call_tool)
    server.middleware.append(normalize_root_uris)
    return server


def _to_mcp_tool(tool: Tool) -> types.Tool:
    if tool.effect is Effect.READ_ONLY:
        annotations = types.ToolAnnotations(read_only_hint=True)
    else:
        annotations = types.ToolAnnotations(destructive_hint=True)
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.get_input_schema(), annotations=annotations
    )


def _drop_oversized_images(response: Response, max_base64_size: int) -> None:
    if response.images and sum(len(image.data) for image in response.images) * 4 // 3 > max_base64_size:
        response.images.clear()
        response.add_event("The images are too large for a streamed reply, so they are only in their files.")


def _to_mcp_result(response: Response, settings: Settings) -> types.CallToolResult:
    content: list[types.ContentBlock] = [
        types.ImageContent(type="image", data=base64.b64encode(image.data).decode(), mime_type=image.mime_type)
        for image in (response.images if settings.image_responses != "omit" else ())
    ]
    is_error = response.error is not None
    if not content or settings.image_responses != "only" or is_error:
        content.insert(0, types.TextContent(type="text", text=render_response(response)))
    return types.CallToolResult(content=content, is_error=is_error)
