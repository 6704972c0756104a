"""Local and session storage, which have the same five tools each."""

from dataclasses import replace

from cdp_engine import StorageKind, WebStorage

from ..backend.arguments import PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, Tool, tool
from ..backend.tool_context import ToolContext
from .storage_format import MAX_LISTED_LENGTH, format_item, quote_name


class KeyArgs(PageArgs):
    key: str


class ItemArgs(KeyArgs):
    value: str


def _create_tools(kind: StorageKind) -> list[Tool]:
    @tool(Effect.READ_ONLY, "storage")
    async def list_items(context: ToolContext, _args: PageArgs, response: Response) -> None:
        """The page's {kind}."""
        storage = await WebStorage.of(await context.get_tab(), kind)
        lines = [format_item(context, key, value, MAX_LISTED_LENGTH) for key, value in (await storage.items()).items()]
        response.add_truncated_result("\n".join(lines) or f"The {kind} is empty.", advice="")

    @tool(Effect.READ_ONLY, "storage")
    async def get_item(context: ToolContext, args: KeyArgs, response: Response) -> None:
        """One item of the page's {kind}, in full."""
        storage = await WebStorage.of(await context.get_tab(), kind)
        value = await storage.get(args.key)
        if value is None:
            response.add_result(f"The {kind} has no item {quote_name(context, args.key)}.")
        else:
            item = format_item(context, args.key, value)
            response.add_truncated_result(item, advice="Save all of it with browser_evaluate.")

    @tool(Effect.MUTATION, "storage")
    async def set_item(context: ToolContext, args: ItemArgs, response: Response) -> None:
        """Set an item of the page's {kind}. A secret's name as the value sets that secret."""
        tab = await context.get_tab()
        await tab.set_storage_item(kind, args.key, args.value)
        response.add_result(f"The item {quote_name(context, args.key)} is set.")

    @tool(Effect.MUTATION, "storage")
    async def delete_item(context: ToolContext, args: KeyArgs, response: Response) -> None:
        """Delete an item of the page's {kind}."""
        tab = await context.get_tab()
        existed = (await tab.remove_storage_item(kind, args.key)).value
        response.add_result(f"The item {quote_name(context, args.key)} {'is deleted' if existed else 'was not there'}.")

    @tool(Effect.MUTATION, "storage")
    async def clear_items(context: ToolContext, _args: PageArgs, response: Response) -> None:
        """Empty the page's {kind}."""
        tab = await context.get_tab()
        await tab.clear_storage(kind)
        response.add_result(f"The {kind} is empty.")

    templates = {"list": list_items, "get": get_item, "set": set_item, "delete": delete_item, "clear": clear_items}
    return [
        replace(template, name=f"browser_{kind.lower()}_{verb}", description=template.description.format(kind=kind))
        for verb, template in templates.items()
    ]


WEB_STORAGE_TOOLS = [*_create_tools("localStorage"), *_create_tools("sessionStorage")]
