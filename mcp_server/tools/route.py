"""Routes, which mock, abort or change requests."""

from pydantic import Field
from pydantic.alias_generators import to_camel

from cdp_engine import AbortReason, InvalidInput, ResourceType, Route
from cdp_engine.utils.headers import parse_header_lines
from cdp_engine.utils.text import to_single_line

from ..backend.arguments import Args
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext

_LISTED_FIELDS = ("resource_type", "abort", "status", "body", "body_file", "content_type", "allow_origin", "upstream")


class RouteArgs(Args):
    pattern: str = Field(description="A glob over the whole URL, such as **/api/* or **/*.{png,jpg}")
    resource_type: ResourceType | None = None
    abort: AbortReason | None = None
    status: int | None = None
    body: str | None = None
    body_file: str | None = Field(None, description="Read again for each request")
    content_type: str | None = None
    headers: list[str] = Field([], description='"Name: value", for a mock\'s response, otherwise for the request')
    remove_headers: str = Field("", description="Comma-separated request headers")
    allow_origin: str | None = Field(None, description="The response's Access-Control-Allow-Origin")
    upstream: str | None = Field(None, description="A URL to fetch instead")


@tool(Effect.MUTATION, "network")
async def browser_route(context: ToolContext, args: RouteArgs, response: Response) -> None:
    """Mock, abort or change the requests that match a pattern, in all tabs. The newest route wins."""
    route = Route(
        **args.model_dump(exclude={"body_file", "headers", "remove_headers"}),
        body_file=None if args.body_file is None else context.workspace.resolve(args.body_file),
        headers=parse_header_lines(args.headers),
        remove_headers=[name.strip() for name in args.remove_headers.split(",") if name.strip()],
    )
    browser_context = await context.get_browser_context()
    await browser_context.traffic.add_route(route)
    response.add_result(f"Route added for {_quote_value(context, route.pattern)}.")


@tool(Effect.READ_ONLY, "network")
async def browser_route_list(context: ToolContext, _args: Args, response: Response) -> None:
    """The routes, oldest first, with how often each was used."""
    browser_context = await context.get_browser_context()
    routes = browser_context.traffic.routes
    lines = [f"{number}. {_describe_route(context, route)}" for number, route in enumerate(routes, 1)]
    response.add_truncated_result("\n".join(lines) or "No routes.", advice="")


class UnrouteArgs(Args):
    pattern: str | None = Field(None, description="As it was given. Leave out to remove all")


@tool(Effect.MUTATION, "network")
async def browser_unroute(context: ToolContext, args: UnrouteArgs, response: Response) -> None:
    """Remove routes."""
    browser_context = await context.get_browser_context()
    count = await browser_context.traffic.remove_routes(args.pattern)
    if args.pattern is not None and not count:
        raise InvalidInput(f"No route has the pattern {_quote_value(context, args.pattern)}. See browser_route_list.")
    response.add_result(f"Routes removed: {count}.")


def _describe_route(context: ToolContext, route: Route) -> str:
    """Headers are listed by name only, since their values are often credentials."""
    values = {name: getattr(route, name) for name in _LISTED_FIELDS}
    values |= {"headers": ",".join(route.headers) or None, "remove_headers": ",".join(route.remove_headers) or None}
    details = [
        f"{to_camel(name)}={value if isinstance(value, int) else _quote_value(context, str(value))}"
        for name, value in values.items()
        if value is not None
    ]
    error = f" Last error: {to_single_line(context.redact(route.last_error))}" if route.last_error else ""
    return f"{_quote_value(context, route.pattern)} ({', '.join([*details, f'hits={route.hits}'])}){error}"


def _quote_value(context: ToolContext, text: str) -> str:
    return context.quote_untrusted(text, 150)
