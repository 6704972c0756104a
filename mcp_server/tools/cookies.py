"""Cookies. They are not recorded as steps, since they are credentials and expire."""

import time
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field

from cdp_engine import InvalidInput
from cdp_engine.utils.text import to_single_line

from ..backend.arguments import Args
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext
from .storage_format import MAX_LISTED_LENGTH, format_item, quote_name


class CookieFilterArgs(Args):
    domain: str | None = None
    path: str | None = None


@tool(Effect.READ_ONLY, "storage")
async def browser_cookie_list(context: ToolContext, args: CookieFilterArgs, response: Response) -> None:
    """The cookies, of all sites or at and below a domain and path."""
    browser_context = await context.get_browser_context()
    cookies = await browser_context.cookies.find(domain=args.domain, path=args.path)
    lines = [_format_cookie(context, cookie, ("domain", "path"), MAX_LISTED_LENGTH) for cookie in cookies]
    response.add_truncated_result("\n".join(lines) or "No cookies.", advice="Pass domain to see fewer.")


class CookieNameArgs(Args):
    name: str


@tool(Effect.READ_ONLY, "storage")
async def browser_cookie_get(context: ToolContext, args: CookieNameArgs, response: Response) -> None:
    """The cookies with this name, in full."""
    browser_context = await context.get_browser_context()
    cookies = await browser_context.cookies.find(name=args.name)
    fields = ("domain", "path", "expires", "httpOnly", "secure", "sameSite")
    lines = [_format_cookie(context, cookie, fields, response.result_budget) for cookie in cookies]
    response.add_truncated_result(
        "\n".join(lines) or f"There is no cookie {quote_name(context, args.name)}.", advice=""
    )


class CookieArgs(CookieNameArgs):
    value: str
    domain: str | None = Field(None, description="The page's host if left out. A leading dot includes subdomains")
    path: str | None = None
    expires: float | None = Field(None, description="Unix time in seconds")
    http_only: bool | None = None
    secure: bool | None = None
    same_site: Literal["Strict", "Lax", "None"] | None = None


@tool(Effect.MUTATION, "storage")
async def browser_cookie_set(context: ToolContext, args: CookieArgs, response: Response) -> None:
    """Set a cookie. A secret's name as the value sets that secret."""
    browser_context, tab = await context.get_browser_context(), context.tabs.current
    domain = args.domain or (urlsplit(tab.url).hostname if tab and tab.url.startswith("http") else None)
    if not domain:
        raise InvalidInput("No web page is open to take the domain from. Give domain.")
    value = _resolve_secret(context, args.name, args.value)
    cookie = args.model_dump(by_alias=True, exclude_none=True) | {"domain": domain, "value": value}
    await browser_context.cookies.add([cookie])
    context.recorder.add_unrecorded_tool("browser_cookie_set")
    has_expired = args.expires is not None and 0 <= args.expires <= time.time()
    result = "has expired already, so it is not kept" if has_expired else "is set"
    response.add_result(f"The cookie {quote_name(context, args.name)} for {quote_name(context, domain)} {result}.")


class CookieDeleteArgs(CookieFilterArgs, CookieNameArgs):
    pass


@tool(Effect.MUTATION, "storage")
async def browser_cookie_delete(context: ToolContext, args: CookieDeleteArgs, response: Response) -> None:
    """Delete the cookies with this name, everywhere or on one domain and path."""
    browser_context = await context.get_browser_context()
    count = await browser_context.cookies.delete(args.name, domain=args.domain, path=args.path)
    context.recorder.add_unrecorded_tool("browser_cookie_delete")
    response.add_result(
        f"Cookies deleted: {count}." if count else f"There was no such cookie {quote_name(context, args.name)}."
    )


@tool(Effect.MUTATION, "storage")
async def browser_cookie_clear(context: ToolContext, _args: Args, response: Response) -> None:
    """Delete the cookies of all sites."""
    browser_context = await context.get_browser_context()
    await browser_context.cookies.clear()
    context.recorder.add_unrecorded_tool("browser_cookie_clear")
    response.add_result("All cookies are deleted.")


def _format_cookie(context: ToolContext, cookie: dict[str, Any], fields: tuple[str, ...], max_value_length: int) -> str:
    details = ", ".join(f"{field}: {cookie[field]}" for field in fields)
    item = format_item(context, cookie["name"], cookie["value"], max_value_length)
    return f"{item} ({to_single_line(context.redact(details))})"


def _resolve_secret(context: ToolContext, name: str, text: str) -> str:
    if text in context.redact.secrets:
        context.redact.add_field_name(name)
    return context.redact.secrets.get(text, text)
