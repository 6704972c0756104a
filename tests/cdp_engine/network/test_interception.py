"""Routes, applied to the requests of a real page."""

import pytest

from cdp_engine import InvalidInput, NavigationError, Route
from tests.cdp_engine.network.helpers import evaluate_value, fetch_text, get_request_headers, get_requested_paths

PREFLIGHTED_REQUEST = "{method: 'PUT', headers: {'x-token': '1'}}"


async def test_the_newest_route_applies_until_it_is_removed(network, tab, site):
    site.pages["/api/user"] = "real"
    await network.add_route(Route("**/api/*", body="old"))
    await network.add_route(Route("**/user", status=418, body="żółw", headers={"X-Mock": "yes"}))
    assert await fetch_text(tab, "/api/user") == "418 żółw"
    assert await evaluate_value(tab, "fetch('/api/user').then(r => r.headers.get('x-mock'))") == "yes"
    assert await network.remove_routes("**/user") == 1
    assert await fetch_text(tab, "/api/user") == "200 old"
    assert "/api/user" not in get_requested_paths(site)
    await network.remove_routes()
    assert await fetch_text(tab, "/api/user") == "200 real"


async def test_a_document_can_be_mocked_or_aborted(network, tab, site):
    await network.add_route(Route("**/mock", body="<h1>Żółw</h1>", content_type="text/html"))
    await network.add_route(Route("**/gone", abort="namenotresolved"))
    await tab.navigate(f"{site.url}/mock")
    assert 'heading "Żółw"' in await tab.snapshot()
    with pytest.raises(NavigationError, match="ERR_NAME_NOT_RESOLVED"):
        await tab.navigate(f"{site.url}/gone")


async def test_resource_type_distinguishes_fetch_from_xhr(network, tab):
    for resource_type in ("xhr", "fetch", "image"):
        await network.add_route(Route("**/data", resource_type=resource_type, body=resource_type))
    xhr_script = "new Promise(done => { const x = new XMLHttpRequest; x.open('GET', '/data'); x.onload = () => done(x.response); x.send() })"  # noqa: E501
    assert await evaluate_value(tab, xhr_script) == "xhr"
    assert await fetch_text(tab, "/data") == "200 fetch"


async def test_header_routes_accumulate_and_keep_cookies(network, tab, site):
    await fetch_text(tab, "/?cookie=sid=1")
    await network.add_route(Route("**", headers={"X-One": "1"}))
    await network.add_route(Route("**/echo", headers={"X-Two": "2"}, remove_headers=["X-Page"]))
    await fetch_text(tab, "/echo", "{headers: {'x-page': 'p'}}")
    headers = get_request_headers(site, "/echo")
    assert [headers[name] for name in ("X-One", "X-Two", "X-Page", "Cookie")] == ["1", "2", None, "sid=1"]


async def test_cors_headers_of_routed_responses(network, tab, second_site):
    second_site.pages["/real"] = "real"
    assert await fetch_text(tab, f"{second_site.url}/real") == "failed"
    await network.add_route(Route("**/mock", body="mock"))
    await network.add_route(Route("**/real", allow_origin="*"))
    await network.add_route(Route("**/private", body="mock", allow_origin="https://other.example"))
    assert await fetch_text(tab, f"{second_site.url}/mock", PREFLIGHTED_REQUEST) == "200 mock"
    assert await fetch_text(tab, f"{second_site.url}/real", PREFLIGHTED_REQUEST) == "200 real"
    assert await fetch_text(tab, f"{second_site.url}/private") == "failed"


async def test_upstream_receives_the_request_in_place_of_the_server(network, tab, site, second_site):
    second_site.pages["/v2"] = lambda request: (200, {"Content-Type": "text/html"}, b"got " + request.body)
    await network.add_route(Route("**/v1", upstream=f"{second_site.url}/v2", status=201, content_type="text/plain"))
    assert await fetch_text(tab, "/v1", "{method: 'POST', body: 'it'}") == "201 got it"
    assert await evaluate_value(tab, "fetch('/v1').then(r => r.headers.get('content-type'))") == "text/plain"
    assert "/v1" not in get_requested_paths(site)


async def test_routes_cannot_bypass_origin_rules(open_tab, site, second_site):
    tab = await open_tab(allowed_origins=[site.url])
    await tab.navigate(site.add("Home"))
    add_route = tab.context.traffic.add_route
    with pytest.raises(InvalidInput, match="allowed_origins"):
        await add_route(Route("**/a", upstream=second_site.url))
    await add_route(Route("**/b", upstream=f"{site.url}/?redirect={second_site.url}/b2"))
    await add_route(Route("**/c", status=302, headers={"Location": f"{second_site.url}/c2"}))
    await add_route(Route("**/d", allow_origin="*"))
    await add_route(Route("**/mock", body="needs no network"))
    assert [await fetch_text(tab, url) for url in ("/b", "/c", f"{second_site.url}/d")] == ["failed"] * 3
    assert await fetch_text(tab, f"{second_site.url}/mock") == "200 needs no network"
    assert get_requested_paths(second_site) == set()
