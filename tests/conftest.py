import pytest
from hypothesis import HealthCheck, settings

from cdp_engine import Browser, BrowserOptions, ContextOptions, Timeouts
from tests.support.agent import start_agent
from tests.support.site import Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture(scope="session")
async def browser():
    async with await Browser.open(BrowserOptions(headless=True)) as opened:
        yield opened


@pytest.fixture
async def context(browser, tmp_path):
    """Its action timeout is short, so that tests of refusals are quick."""
    opened = await browser.new_context(ContextOptions(downloads_dir=tmp_path, timeouts=Timeouts(action=2)))
    yield opened
    await opened.close()


@pytest.fixture
async def tab(context):
    return await context.new_tab()


@pytest.fixture
def load_html(tab, site):
    """Open some HTML in `tab`, and give its snapshot."""

    async def open_html(html):
        await tab.navigate(site.add(html))
        return await tab.snapshot()

    return open_html


@pytest.fixture
def build_iframe(site):
    """Serve some HTML, and give an iframe that shows it."""

    def element(html, attributes="", *, cross_site=True):
        url = site.add(html)
        return f"<iframe src='{url.replace(site.url, site.other_url) if cross_site else url}' {attributes}></iframe>"

    return element


@pytest.fixture
async def agent(tmp_path):
    """A server with every capability, whose workspace is `tmp_path`."""
    caps = "--caps=vision,pdf,testing,storage,network,config,devtools"
    async with start_agent(tmp_path, "--headless", "--isolated", caps) as connected:
        yield connected
