import pytest

from cdp_engine import InvalidInput, Route
from tests.cdp_engine.network.helpers import evaluate_value, fetch_text, get_request_headers


async def test_body_file_and_remove_headers_accept_a_str(tab, site, tmp_path):
    (tmp_path / "body.txt").write_text("From the file")
    await tab.context.traffic.add_route(Route("**/mocked", body_file=str(tmp_path / "body.txt")))
    await tab.context.traffic.add_route(Route("**/real", remove_headers="X-Team"))
    await tab.navigate(site.add("Home"))
    assert await fetch_text(tab, "/mocked") == "200 From the file"
    await fetch_text(tab, "/real", "{headers: {'X-Team': 'blue'}}")
    assert get_request_headers(site, "/real")["X-Team"] is None


async def test_a_body_file_is_read_for_each_request(network, tab, tmp_path):
    file = tmp_path / "my data.json"
    file.write_text("1")
    await network.add_route(route := Route("**/data", body_file=file))
    assert await evaluate_value(tab, "fetch('/data').then(r => r.headers.get('content-type'))") == "application/json"
    file.write_text("2")
    assert await fetch_text(tab, "/data") == "200 2"
    file.unlink()
    assert await fetch_text(tab, "/data") == "failed"
    assert "my data.json" in route.last_error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"resource_type": "picture"}, '"picture" is not one of'),
        ({"abort": "failed", "status": 500}, "Give abort alone"),
        ({"body": "mock", "remove_headers": ["X-Team"]}, "no headers to remove"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, message):
    with pytest.raises(InvalidInput, match=message):
        Route("**", **arguments)
