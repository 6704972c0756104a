import pytest

from cdp_engine import ContextOptions, Timeouts
from tests.support.site import Site


@pytest.fixture
def second_site():
    with Site() as site:
        yield site


@pytest.fixture
async def open_tab(browser, tmp_path):
    """A function that opens a tab in a new context, which its keyword arguments configure."""
    contexts = []

    async def open_tab_in_new_context(**options):
        context_options = ContextOptions(downloads_dir=tmp_path, timeouts=Timeouts(action=2), **options)
        contexts.append(await browser.new_context(context_options))
        return await contexts[-1].new_tab()

    yield open_tab_in_new_context
    for context in contexts:
        await context.close()


@pytest.fixture
async def network(tab, site):
    """The NetworkManager of `tab`, which shows a page of `site`."""
    await tab.navigate(site.add("Home"))
    return tab.context.traffic
