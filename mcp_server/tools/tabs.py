"""Tabs, and the browser as a whole."""

from typing import Literal

from pydantic import Field

from cdp_engine import InvalidInput, Tab
from cdp_engine.utils.text import quote_text

from ..backend.arguments import Args
from ..backend.browser_lease import DEFAULT_CONTEXT_NAME
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class TabsArgs(Args):
    action: Literal["list", "new", "close", "select"]
    index: int | None = None
    tab: str | None = Field(None, description="An id such as t2, instead of index")
    url: str | None = None
    isolated_context: str | None = Field(None, max_length=100, description="For new: names a separate cookie jar")


@tool(Effect.MUTATION)
async def browser_tabs(context: ToolContext, args: TabsArgs, response: Response) -> None:
    """List, open, close or select tabs. A popup does not become current by itself. Every page tool takes a tab id as
    `tab`, and calls on different tabs can run at the same time."""
    if args.isolated_context not in (None, "", DEFAULT_CONTEXT_NAME) and args.action != "new":
        raise InvalidInput("isolatedContext goes only with the action new.")
    browser_context = await context.browser_session.ensure_context(args.isolated_context or DEFAULT_CONTEXT_NAME)
    response.include_tabs()
    match args.action:
        case "new":
            tab = await context.lock_tab(await browser_context.new_tab())
            context.tabs.select(tab)
            if args.url:
                response.add_action_outcome(await tab.navigate(args.url))
        case "select":
            if args.index is None and args.tab is None:
                raise InvalidInput("Give the index or the id of the tab to select.")
            tab = await context.lock_tab(await _resolve_tab(context, args))
            context.tabs.select(tab)
            await tab.bring_to_front()
            response.include_changes()
        case "close":
            tab = await _resolve_tab(context, args)
            await tab.close()  # Without its lock, so that a tab can be closed while another call waits on it.
    _list_isolated_contexts(context, response)


@tool(Effect.MUTATION)
async def browser_close(context: ToolContext, _args: Args, response: Response) -> None:
    """Close the browser. The next call starts it again."""
    if context.settings.shares_context:
        raise InvalidInput("The browser is shared with other clients, so it stays open. Close tabs with browser_tabs.")
    await context.browser_session.close_browser()
    response.add_result(
        "Detached from the browser, which keeps running." if context.settings.cdp_endpoint else "The browser is closed."
    )


async def _resolve_tab(context: ToolContext, args: TabsArgs) -> Tab:
    """The tab that `args.tab` or `args.index` names, or else the current one."""
    if args.tab:
        tab = await context.tabs.get_by_id(args.tab)
        index = context.tabs.all.index(tab)
        if args.index not in (None, index):
            raise InvalidInput(f"Tab {tab.id} has index {index}, not {args.index}. Give only one of them.")
        return tab
    if args.index is None:
        if not context.tabs.current:
            raise InvalidInput("No tab is open.")
        return context.tabs.current
    if not 0 <= args.index < len(context.tabs.all):
        raise InvalidInput(f"There is no tab with index {args.index}.")
    return context.tabs.all[args.index]


def _list_isolated_contexts(context: ToolContext, response: Response) -> None:
    for name, browser_context in context.browser_session.contexts.items():
        if name != DEFAULT_CONTEXT_NAME and browser_context.tabs:
            tab_ids = ", ".join(tab.id for tab in browser_context.tabs)
            response.add_result(f"In the isolated context {quote_text(context.redact(name))}: {tab_ids}")
