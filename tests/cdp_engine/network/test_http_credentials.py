"""HTTP authentication challenges, from a server and from a proxy."""

import pytest

from cdp_engine import Browser, BrowserOptions, ContextOptions, InvalidInput
from tests.cdp_engine.network.helpers import (
    CREDENTIALS,
    HTML_HEADERS,
    encode_basic,
    fetch_text,
    require_login,
    start_service_worker,
)


def get_authorization_headers(site, path="/private"):
    return [headers["Authorization"] for _, requested_path, headers in site.requests if requested_path == path]


@pytest.mark.parametrize("send", [None, "unauthorized", "always"])
async def test_credentials_are_sent_only_after_a_challenge(open_tab, site, send):
    site.pages["/private"] = require_login
    tab = await open_tab(http_credentials=CREDENTIALS | {"send": send})
    await tab.navigate(site.add("Public", "/public"))
    await tab.navigate(f"{site.url}/private")
    assert "Members only" in await tab.snapshot()
    assert get_authorization_headers(site, "/public") == [None]
    assert get_authorization_headers(site) == [None, encode_basic(**CREDENTIALS)]


async def test_only_the_named_origin_is_answered(open_tab, site, second_site):
    site.pages["/private"] = second_site.pages["/private"] = require_login
    tab = await open_tab(http_credentials=CREDENTIALS | {"origin": site.url.upper() + "/"})
    await tab.navigate(f"{second_site.url}/?redirect={site.url}/private")
    assert "Members only" in await tab.snapshot()
    for url in (f"{site.url}/?redirect={second_site.url}/private", f"{site.other_url}/private"):
        await tab.navigate(url)
        assert "Unauthorized" in await tab.snapshot()
    assert get_authorization_headers(second_site) == [None]


async def test_each_origin_gets_its_own_entry_and_a_wrong_password_is_sent_once(open_tab, site, second_site):
    site.pages["/private"] = second_site.pages["/private"] = require_login
    tab = await open_tab(
        http_credentials=[{"username": "bo", "password": "no", "origin": second_site.url}, CREDENTIALS]
    )
    await tab.navigate(f"{second_site.url}/private")
    assert "Unauthorized" in await tab.snapshot()
    assert get_authorization_headers(second_site) == [None, encode_basic("bo", "no")]
    await tab.navigate(site.add("Public"))
    assert await fetch_text(tab, "/private") == "200 Members only"


async def test_a_service_worker_request_is_answered(open_tab, site):
    site.pages["/private"] = require_login
    tab = await open_tab(http_credentials=CREDENTIALS)
    await tab.navigate(site.add("Public"))
    assert await (await start_service_worker(tab, site))("/private") == "Members only"


async def test_one_request_answers_both_the_proxy_and_the_server(site):
    def serve_as_proxy(request):
        if request.headers["Proxy-Authorization"] != encode_basic("proxy", "gate"):
            return 407, HTML_HEADERS | {"Proxy-Authenticate": 'Basic realm="proxy"'}, "Proxy authorization"
        return require_login(request)

    site.pages["/private"] = serve_as_proxy
    options = BrowserOptions(headless=True, proxy_server=site.url, proxy_username="proxy", proxy_password="gate")
    async with await Browser.open(options) as browser:
        tab = await (await browser.new_context(ContextOptions(http_credentials=CREDENTIALS))).new_tab()
        await tab.navigate("http://app.test/private")
        assert "Members only" in await tab.snapshot()


@pytest.mark.parametrize(("password", "expected_text"), [("p@ss", "Through the proxy"), ("wrong", "Who is it")])
async def test_only_the_proxy_gets_its_password(site, password, expected_text):
    authorization = encode_basic("ann", "p@ss")

    def serve_as_proxy(request):
        if request.headers["Proxy-Authorization"] != authorization:
            return 407, {"Proxy-Authenticate": 'Basic realm="proxy"', "Content-Type": "text/html"}, "Who is it?"
        if request.path.endswith("/locked"):
            return 401, {"WWW-Authenticate": 'Basic realm="site"', "Content-Type": "text/html"}, "Locked"
        return 200, {"Content-Type": "text/html"}, "Through the proxy"

    site.pages["/"] = site.pages["/locked"] = serve_as_proxy
    options = BrowserOptions(headless=True, proxy_server=site.url, proxy_username="ann", proxy_password=password)
    async with await Browser.open(options) as browser:
        tab = await (await browser.new_context()).new_tab()
        await tab.navigate("http://app.test/")
        assert expected_text in await tab.snapshot()
        await tab.navigate("http://app.test/locked")
    assert not any(headers["Authorization"] for _, _, headers in site.requests)


async def test_the_password_is_redacted(open_tab, site):
    tab = await open_tab(http_credentials=CREDENTIALS)
    await tab.navigate(site.add("Your password is tulip-harbour"))
    snapshot = await tab.snapshot()
    assert "Your password is" in snapshot
    assert "tulip-harbour" not in snapshot + repr(tab.context.options)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("ann:tulip-harbour", "must be an object"),
        ({"username": "ann"}, "password must be a string"),
        (CREDENTIALS | {"orgin": "https://example.com"}, 'unknown key "orgin"'),
        (CREDENTIALS | {"send": "never"}, "send must be"),
        *(
            (CREDENTIALS | {"origin": origin}, "origin must be")
            for origin in ("", "example.com", "https://*.example.com", "https://example.com/app", 443)
        ),
    ],
)
def test_invalid_credentials_are_rejected(option, message):
    with pytest.raises(InvalidInput, match=message) as raised:
        ContextOptions(http_credentials=option)
    assert "tulip-harbour" not in str(raised.value)
