"""Reading storage state files. Each fixture is the unedited output of the release in its name."""

import json
from operator import itemgetter
from pathlib import Path

import pytest

from cdp_engine import InvalidInput, Route, read_storage_state
from tests.cdp_engine.browser.storage.databases import build_token_state, dump_databases

FIXTURES_DIRECTORY = Path(__file__).parent / "fixtures"


async def test_a_file_from_0_2_0_is_fully_restored(context):
    """Written by `browser_storage_state` at commit 539477f."""
    path = FIXTURES_DIRECTORY / "cdp-engine-0.2.0.json"
    expected = json.loads(path.read_bytes())
    assert (len(expected["cookies"]), len(expected["origins"])) == (4, 2)
    await context.set_storage_state(read_storage_state(path))
    state = await context.storage_state()
    assert state["origins"] == expected["origins"]
    assert sorted(state["cookies"], key=itemgetter("name")) == sorted(expected["cookies"], key=itemgetter("name"))


async def test_the_value_encoding_of_playwright_1_55_is_read(context, tab):
    await context.set_storage_state(read_storage_state(FIXTURES_DIRECTORY / "playwright-1.55.json"))
    await context.traffic.add_route(Route("**/*", body="App", content_type="text/html"))
    await tab.navigate("https://app.test/")
    assert (await dump_databases(tab))[-1] == (
        "items: string user = Object(Array(string created,Date(number 1000000000000)),Array(string list,"
        "Array(bigint 1,Uint8Array(number 1,number 255),undefined undefined,ref 0)))"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bom_and_crlf_are_accepted(site, tmp_path, encoding):
    text = json.dumps(build_token_state(site, "żółw"), indent=2, ensure_ascii=False)
    (tmp_path / "clean.json").write_text(text, encoding="utf-8")
    (tmp_path / "my state.json").write_text(text, encoding=encoding, newline="\r\n")
    assert read_storage_state(tmp_path / "my state.json") == read_storage_state(tmp_path / "clean.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b'{"cookies": [', "line 1, column 14"),
        (b'{"cookies": "\xff"}', "not UTF-8"),
        (b"[]", "should be an object"),
        (b'{"name": "a package"}', 'neither "cookies" nor "origins"'),
        (b'{"cookies": [{"name": "a", "domain": "a"}]}', "cookies[0].value is required"),
        (b'{"cookies": [{"name": "a", "value": "hunter2"}]}', "needs a domain"),
        (b'{"cookies": [{"name": "a", "value": "hunter2", "domain": "a", "expires": 1.8e12}]}', "in seconds"),
        (b'{"origins": [{"origin": "file:///a", "localStorage": []}]}', "origins[0].origin must be an origin"),
        (b'{"origins": [{"origin": "http://a", "localStorage": [], "indexedDB": [{}]}]}', "[0].name is required"),
        (b'{"origins": [{"origin": "http://a", "localStorage": [], "opfs": [{}]}]}', "opfs cannot be"),
    ],
)
def test_an_invalid_file_is_reported_with_its_cause(tmp_path, content, cause):
    (tmp_path / "auth.json").write_bytes(content)
    with pytest.raises(InvalidInput) as raised:
        read_storage_state(tmp_path / "auth.json")
    assert "auth.json" in str(raised.value) and cause in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_the_path_may_be_a_str(tmp_path):
    (tmp_path / "auth.json").write_text('{"cookies": []}')
    assert read_storage_state(str(tmp_path / "auth.json")) == {"cookies": [], "origins": []}
