"""The request log, and offline mode."""

import re
from typing import Literal

from pydantic import Field

from cdp_engine import InvalidInput, Request
from cdp_engine.utils.text import to_block_quote, to_single_line
from cdp_engine.utils.text_match import compile_regex_matcher

from ..backend.arguments import Args, FileName, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext
from .log_output import LogArgs, add_log

_BINARY_CHARACTER = re.compile(r"[\x00-\x08\udc80-\udcff]")  # The second range is bytes that are not UTF-8.
_EMPTY_FILE_PART = re.compile(rb'filename="[^"\r]+"\r\nContent-Type: [^\r]*\r\n\r\n\r\n--')


class RequestsArgs(LogArgs):
    static: bool = Field(False, description="Include images, scripts and the like that loaded well")
    filter: str | None = Field(None, description="A regular expression over URLs")


@tool(Effect.READ_ONLY)
async def browser_network_requests(context: ToolContext, args: RequestsArgs, response: Response) -> None:
    """The page's requests, numbered."""
    tab = await context.get_tab()
    requests, dropped_count = tab.requests(all_pages=args.all)
    matcher = compile_regex_matcher(args.filter or "")
    matching = [request for request in requests if matcher(context.redact(request.url)) is not None]
    listed = [request for request in matching if args.static or request.has_failed or not request.is_static]
    lines = [request.describe(context.redact) for request in listed]
    await add_log(context, args, response, lines, dropped_count=dropped_count, kind="network")
    if len(listed) < len(matching):
        response.add_result(f"Static requests left out: {len(matching) - len(listed)}. Pass static to see them.")


class RequestArgs(PageArgs):
    index: int = Field(description="Its number in browser_network_requests")
    part: Literal["request-headers", "request-body", "response-headers", "response-body"] | None = None
    filename: FileName = None


@tool(Effect.READ_ONLY)
async def browser_network_request(context: ToolContext, args: RequestArgs, response: Response) -> None:
    """One request's headers, or one part of it."""
    tab = await context.get_tab()
    requests, _ = tab.requests(all_pages=True)
    request = next((request for request in requests if request.number == args.index), None)
    if not request:
        raise InvalidInput(f"There is no request {args.index}. List them with browser_network_requests.")
    if args.part in ("request-body", "response-body"):
        body = await (request.read_body_bytes() if args.part == "request-body" else request.response_body())
        if args.part == "request-body" and _EMPTY_FILE_PART.search(body):
            response.add_result(
                "A file in this body may only look empty: the browser does not log the content of files on disk."
            )
        await _add_body(context, response, body, args.filename)
        return
    text = _format_headers(context, request, args.part)
    if args.filename:
        response.add_file(await context.save_file(args.filename, text + "\n", kind="request", suffix=".txt"))
    else:
        response.add_truncated_result(text)


class NetworkStateArgs(Args):
    state: Literal["online", "offline"]


@tool(Effect.MUTATION, "network")
async def browser_network_state_set(context: ToolContext, args: NetworkStateArgs, response: Response) -> None:
    """Take all tabs offline, or back online."""
    browser_context = await context.get_browser_context()
    await browser_context.traffic.set_offline(args.state == "offline")
    response.add_result(f"The network is now {args.state}.")
    if tab := context.tabs.current:  # Many pages react by showing a banner.
        await context.lock_tab(tab)
        response.include_changes()


async def _add_body(context: ToolContext, response: Response, body: bytes, filename: str | None) -> None:
    text = context.redact(body.decode(errors="surrogateescape"))  # A multipart form has text fields beside its files.
    if _BINARY_CHARACTER.search(text):
        content = text.encode(errors="surrogateescape")
        response.add_file(await context.save_file(filename, content, kind="body", suffix=".bin"))
        response.add_result(f"The body is binary ({len(body)} bytes), so it is only in the file.")
    elif filename:
        response.add_file(await context.save_file(filename, text, kind="body", suffix=".txt"))
    else:
        response.add_truncated_result(to_block_quote(text) or "The body is empty.")


def _format_headers(context: ToolContext, request: Request, part: str | None) -> str:
    lines = [] if part else [request.describe(context.redact)]
    for title in ("request-headers", "response-headers"):
        if part in (None, title):
            headers = request.get_masked_headers(of_response=title == "response-headers")
            lines += [
                f"{title}:",
                *(to_single_line(context.redact(f"  {name}: {value}")) for name, value in headers.items()),
            ]
    return "\n".join(lines)
