"""Origin rules and `allow_file_urls` in a real browser. A blocked server must receive no request."""

import json

import pytest

from cdp_engine import Browser, BrowserOptions, ContextOptions, NavigationError, Route
from tests.cdp_engine.network.helpers import (
    evaluate_value,
    fetch_text,
    get_requested_paths,
    serve_script,
    wait_for_requests,
)
from tests.support.waiting import wait_until

REQUEST_SOURCES = ("page", "frame", "sandbox", "popup", "noopener", "worker", "nested", "shared", "service")


@pytest.fixture
def private_file_url(tmp_path):
    path = tmp_path / "private.txt"
    path.write_text("not for pages")
    return path.as_uri()


def build_attempt_script(site, second_site):
    """`attempt(name)` makes three requests to `second_site`. Once they have ended, it opens a WebSocket to `site`."""
    return f"""
      const socket = url => new Promise(done => new WebSocket(url.replace('http', 'ws')).onclose = done);
      const attempt = async name => {{
        await Promise.allSettled([
          fetch('{second_site.url}/fetch-' + name), socket('{second_site.url}/socket-' + name),
          fetch('{site.url}/?redirect={second_site.url}/redirect-' + name, {{mode: 'no-cors'}})]);
        socket('{site.url}/done-' + name);
      }};"""


def add_requesting_page(site, second_site):
    source, second_url = build_attempt_script(site, second_site), second_site.url
    for name in ("frame", "popup", "noopener"):
        site.add(f"<script>{source} attempt('{name}')</script>", f"/{name}")
    for name in ("nested", "shared", "service"):
        site.pages[f"/{name}.js"] = serve_script(f"{source} attempt('{name}')")
    site.pages["/worker.js"] = serve_script(f"{source} attempt('worker'); new Worker('/nested.js')")
    speculation = {
        "prefetch": [{"urls": [f"{second_url}/speculated"]}],
        "prerender": [{"urls": [f"{second_url}/prerendered"]}],
    }
    return site.add(f"""
      <img src={second_url}/image><iframe src={second_url}/frame></iframe><link rel=prefetch href={second_url}/prefetch>
      <iframe src={site.other_url}/frame></iframe>
      <iframe sandbox=allow-scripts srcdoc="<script>{source} attempt('sandbox')</script>"></iframe>
      <script type=speculationrules>{json.dumps(speculation)}</script>
      <script>{source} attempt('page');
        new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js');
        navigator.sendBeacon('{second_url}/beacon'); new EventSource('{second_url}/events');
        open('/popup'); open('/noopener', '_blank', 'noopener'); open('{second_url}/opened');
      </script>""")


async def test_without_rules_every_request_reaches_the_second_site(tab, site, second_site):
    await tab.navigate(add_requesting_page(site, second_site))
    await wait_for_requests(
        second_site,
        *(f"/{request_type}-{name}" for request_type in ("fetch", "socket", "redirect") for name in REQUEST_SOURCES),
    )


@pytest.mark.parametrize(("rule", "in_profile"), [("allowed", True), ("allowed", False), ("blocked", False)])
async def test_no_request_reaches_a_blocked_origin(site, second_site, tmp_path, rule, in_profile):
    origins = [site.url, site.other_url] if rule == "allowed" else [second_site.url]
    options = ContextOptions(**{f"{rule}_origins": origins})
    browser_options = BrowserOptions(headless=True, user_data_dir=tmp_path if in_profile else None)
    async with await Browser.open(browser_options) as browser:
        context = await (browser.profile_context if in_profile else browser.new_context)(options)
        await (await context.new_tab()).navigate(add_requesting_page(site, second_site))
        await wait_for_requests(site, *(f"/done-{name}" for name in REQUEST_SOURCES))
    assert get_requested_paths(second_site) == set()


@pytest.mark.parametrize("rule", ["localhost", "LOCALHOST.:*", "*://localhost:{port}/", "*.localhost", "*:{port}"])
async def test_websockets_obey_each_form_of_rule(open_tab, site, second_site, rule):
    port = second_site.url.rpartition(":")[2]
    tab = await open_tab(blocked_origins=[rule.format(port=port), "[::1]"])
    await tab.navigate(site.add("Home"))
    host = "app.localhost" if rule.startswith("*.") else "localhost"
    for spelling in (host, f"{host}."):
        await evaluate_value(
            tab, f"new Promise(done => new WebSocket('ws://{spelling}:{port}/socket').onclose = () => done())"
        )
        assert await fetch_text(tab, f"http://{spelling}:{port}/fetch") == "failed"
    assert get_requested_paths(second_site) == set()


async def test_rules_belong_to_one_context(open_tab, tab, site):
    blocking_tab = await open_tab(blocked_origins=[site.url])
    with pytest.raises(NavigationError, match="blocked_origins has"):
        await blocking_tab.navigate(site.url)
    await tab.navigate(site.add("Open"))
    assert "Open" in await tab.snapshot()


@pytest.mark.parametrize("start_page", ["web", "chrome://version"])
async def test_a_page_cannot_load_a_file(site, private_file_url, tmp_path, start_page):
    """Chromium enforces this itself. The engine relies on that, and by default intercepts no request of a web page."""
    downloads_dir = tmp_path / "downloads"
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=tmp_path / "profile")) as browser:
        context = await browser.profile_context(ContextOptions(allow_file_urls=False, downloads_dir=downloads_dir))
        tab = await context.new_tab()
        for expression in (
            "void open(url)",
            "void document.body.append(Object.assign(document.createElement('iframe'), {src: url}))",
            "Object.assign(document.createElement('a'), {href: url, download: 'copy.txt'}).click()",
            "void (location = url)",
        ):
            await tab.navigate(site.add("Home") if start_page == "web" else start_page)
            assert not has_file_load_error(tab)
            await tab.evaluate(f"(url => {expression})('{private_file_url}')")
            await wait_until(lambda: has_file_load_error(tab))
            for other_tab in list(context.tabs):
                assert "not for pages" not in await other_tab.snapshot()
    assert not list(downloads_dir.glob("*"))


def has_file_load_error(tab):
    return any("Not allowed to load local resource" in message.text for message in tab.console_messages()[0])


@pytest.mark.parametrize(("allow_file_urls", "expected_error"), [(True, None), (False, "net::ERR_BLOCKED_BY_CLIENT")])
async def test_file_urls_are_intercepted_after_a_chrome_page(
    private_file_url, tmp_path, allow_file_urls, expected_error
):
    async with await Browser.open(BrowserOptions(headless=True, user_data_dir=tmp_path / "profile")) as browser:
        tab = await (await browser.profile_context(ContextOptions(allow_file_urls=allow_file_urls))).new_tab()
        await tab.navigate("chrome://version")
        # A browser-initiated navigation, as from the browser's own UI, skips the check in `Tab.navigate`.
        reply = await tab.page.session.send("Page.navigate", {"url": private_file_url})
        assert reply.get("errorText") == expected_error


async def test_a_redirect_cannot_load_a_file(open_tab, site, private_file_url):
    tab = await open_tab(allow_file_urls=False)
    await tab.context.traffic.add_route(Route("**/mock", status=302, headers={"Location": private_file_url}))
    for url in (f"{site.url}/?redirect={private_file_url}", f"{site.url}/mock"):
        with pytest.raises(NavigationError, match="ERR_UNSAFE_REDIRECT"):
            await tab.navigate(url)
        assert "not for pages" not in await tab.snapshot()
