import asyncio
from urllib.parse import quote

import pytest

FILE = "/?download=report.csv&body=1,2"
DOWNLOADS = {
    "link": f"<a id=go href='{FILE}&delay=300'>Go</a>",
    "attribute": "<a id=go download=report.csv href='/?body=1,2&delay=1300'>Go</a>",
    "new tab": f"<a id=go target=_blank href='{FILE}'>Go</a>",
    "hidden frame": f"<iframe name=sink hidden></iframe><a id=go target=sink href='{FILE}'>Go</a>",
    "frame of another site": f"<iframe name=sink src='OTHER/'></iframe><a id=go target=sink href='OTHER{FILE}'>Go</a>",
    "redirect": f"<a id=go href='/?redirect={quote(FILE)}'>Go</a>",
    "blob as a page": """<button id=go onclick="location = window.URL.createObjectURL(
        new File(['1,2'], 'report.csv', { type: 'text/csv' }))">Go</button>""",
    "blob": """<button id=go onclick="Object.assign(document.createElement('a'),
        { download: 'report.csv', href: window.URL.createObjectURL(new Blob(['1,2'])) }).click()">Go</button>""",
}


@pytest.fixture
async def delayed_download_events(tab, monkeypatch):
    """Chromium ends the navigation first. Under load, its download events follow only after a delay."""
    root = tab.page.session.connection.root
    receive, loop = root.receive, asyncio.get_running_loop()

    def delay_download_events(message):
        if message.get("method", "").startswith(("Browser.download", "Target.detached")):  # A popup closes after.
            loop.call_later(0.2, receive, message)
        else:
            receive(message)

    monkeypatch.setattr(root, "receive", delay_download_events)


@pytest.mark.usefixtures("delayed_download_events")
@pytest.mark.parametrize("html", DOWNLOADS.values(), ids=DOWNLOADS)
async def test_download_is_saved_by_the_time_the_click_returns(tab, load_html, site, tmp_path, html):
    await load_html(html.replace("OTHER", site.other_url))
    outcome = await tab.click("#go")
    assert [download.path for download in outcome.downloads] == list(tmp_path.glob("*.csv"))
    assert [download.path.read_text() for download in outcome.downloads] == ["1,2"]
    assert not outcome.opened and not outcome.pending


async def test_download_does_not_end_a_concurrent_navigation(tab, load_html):
    await load_html(
        f"<a id=go download href='{FILE}' onclick=\"setTimeout(() => location = '/?body=Thanks&delay=700')\">Go</a>"
    )
    outcome = await tab.click("#go")
    assert len(outcome.downloads) == 1 and "Thanks" in tab.url


NO_DOWNLOADS = {
    "no content": "<a id=go href='/?status=204'>Go</a>",
    "sandbox": f"<iframe name=sink sandbox></iframe><a id=go target=sink href='{FILE}'>Go</a>",
}


@pytest.mark.parametrize("html", NO_DOWNLOADS.values(), ids=NO_DOWNLOADS)
async def test_navigation_without_a_document_or_download_settles(tab, load_html, html):
    await load_html(html)
    outcome = await tab.click("#go")
    assert not outcome.downloads and not outcome.pending


async def test_downloads_stay_in_their_directory_and_overwrite_nothing(tab, site, tmp_path):
    outcomes = [await tab.navigate(f"{site.url}/?download=../report.txt&body={body}") for body in "ab"]
    paths = [outcome.downloads[0].path for outcome in outcomes]
    assert [path.read_text() for path in paths] == ["a", "b"]
    assert sorted(tmp_path.iterdir()) == sorted(paths)
