"""Copies cookies, local storage, IndexedDB and tabs to another profile."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from cdp_engine import Context, EngineError, Outcome, Tab

from .browser_lease import BrowserLease

_MAX_NOTICE_COUNT = 5


class TransferredTab(NamedTuple):
    old_tab: Tab
    new_tab: Tab
    url: str
    result: Outcome | EngineError
    """Of loading `url` in `new_tab`."""


async def transfer_state(
    source: BrowserLease, destination: BrowserLease, on_notice: Callable[[str], None]
) -> list[TransferredTab]:
    """`destination` keeps its entries, unless one has the same name. `source` is only read.

    `on_notice` receives what could not be copied.
    """
    warnings: list[str] = []
    new_contexts: dict[object, Context] = {}
    for name, old_context in source.contexts.items():
        new_context = new_contexts[old_context] = await destination.ensure_context(name)
        state = await old_context.storage_state()
        warnings += state.get("omitted", ())
        await new_context.set_storage_state(state, keep_existing=True, on_warning=warnings.append)
    tab_pairs = [(tab, await new_contexts[tab.context].new_tab()) for tab in source.tabs]
    transferred_tabs = await asyncio.gather(*(_transfer_tab(*pair) for pair in tab_pairs))
    if destination.browser.close_error:
        raise destination.browser.close_error
    for warning in warnings[:_MAX_NOTICE_COUNT]:
        on_notice(f"Not everything was carried over. {warning}")
    if len(warnings) > _MAX_NOTICE_COUNT:
        on_notice(f"{len(warnings) - _MAX_NOTICE_COUNT} more databases, stores or origins were not carried over whole.")
    return transferred_tabs


async def _transfer_tab(old_tab: Tab, new_tab: Tab) -> TransferredTab:
    url = old_tab.url
    try:
        if new_tab.emulation != old_tab.emulation:
            await new_tab.emulate(old_tab.emulation)
        return TransferredTab(old_tab, new_tab, url, await new_tab.navigate(url))
    except EngineError as error:
        return TransferredTab(old_tab, new_tab, url, error)
