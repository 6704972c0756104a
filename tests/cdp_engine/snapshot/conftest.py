import re

import pytest

from cdp_engine import ContextOptions


def mask_refs(snapshot):
    return re.sub(r"\[ref=e\d+\]", "[ref]", snapshot).splitlines()


@pytest.fixture
def load_lines(load_html):
    """Load HTML, and return the lines of its compact snapshot with each ref replaced by `[ref]`."""

    async def load(html):
        return mask_refs(await load_html(html))

    return load


@pytest.fixture
def read_cached_lines(tab):
    """Assert that the incrementally updated tree equals a fresh one, and return its snapshot's lines."""

    async def read():
        cached = [(node.role, node.name, node.text, node.states) for node in (await tab.page.refresh_tree()).walk()]
        for document in tab.page.tree.documents:
            document.invalidate_cache()
        snapshot = await tab.snapshot(budget=None)
        assert cached == [(node.role, node.name, node.text, node.states) for node in tab.page.tree.root.walk()]
        return mask_refs(snapshot)

    return read


@pytest.fixture(params=["compact", "playwright"])
async def format_tab(request, browser):
    """A tab for each snapshot format."""
    context = await browser.new_context(ContextOptions(snapshot_format=request.param))
    yield await context.new_tab()
    await context.close()


@pytest.fixture
async def load_playwright_lines(browser, site):
    """Like `load_lines`, in the `playwright` format."""
    context = await browser.new_context(ContextOptions(snapshot_format="playwright"))
    tab = await context.new_tab()

    async def load(html):
        await tab.navigate(site.add(html))
        return mask_refs(await tab.snapshot())

    yield load
    await context.close()
