import base64
import json
import os
import re
from contextlib import AsyncExitStack
from urllib.parse import quote

import pytest

from cdp_engine import Browser, BrowserOptions, ContextOptions, InvalidInput, Ledger, Redactor
from cdp_engine.protocol.wire_log import MAX_LINE_LENGTH, WIRE_LOG_VARIABLE, open_wire_log
from tests.support.raw_cdp import open_connection

LINE = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00 (\d+\.\d+) (SEND|RECV) (\{.*)")
# Each has a letter that is not hexadecimal, so that none can occur in an id.
SECRETS = {
    "configured": "k9Zq-configured-7",
    "short password": "zq!",
    "typed slowly": "wXz",
    "script argument": "script-zq-41",
    "init script": "init-zq-42",
    "cookie": "cookie-zq-43",
    "header": "header-zq-44",
    "http password": "auth-zq-45",
    "storage": "storage-zq-46",
    "request body": "body-zq-47",
    "url password": "url-zq-48",
}
LOGIN_PAGE = """<form><input type=password id=first name=a oninput="echo.textContent = value; console.log(value)">
<input type=password id=second name=b><input id=plain name=c><button>Send</button></form><p id=echo></p>"""


@pytest.fixture
def log_path(tmp_path, monkeypatch):
    monkeypatch.setenv(WIRE_LOG_VARIABLE, str(path := tmp_path / "wire.log"))
    return path


def require_authentication(request):
    if "Authorization" in request.headers:
        return 200, {"Content-Type": "text/html"}, "Welcome"
    return 401, {"WWW-Authenticate": 'Basic realm="test"'}, ""


async def test_a_real_session_is_logged_without_its_secrets(log_path, site, tmp_path, monkeypatch):
    monkeypatch.setattr("cdp_engine.protocol.wire_log.MAX_LINE_LENGTH", 10**6)  # Truncation must not hide a leak.
    site.pages["/protected"] = require_authentication
    options = ContextOptions(
        downloads_dir=tmp_path,
        init_scripts=[f"window.token = '{SECRETS['init script']}'"],
        extra_http_headers={"X-Team": SECRETS["header"]},
        http_credentials={"username": "ann", "password": SECRETS["http password"], "origin": site.url},
    )
    async with await Browser.open(BrowserOptions(headless=True)) as browser:
        context = await browser.new_context(options, Ledger(Redactor({"KEY": SECRETS["configured"]})))
        origin = {"origin": site.url, "localStorage": [{"name": "item", "value": SECRETS["storage"]}]}
        await context.set_storage_state({"cookies": [], "origins": [origin]})
        tab = await context.new_tab()
        await tab.navigate(f"{site.url}/protected")
        await tab.navigate(f"{site.url}/files/{SECRETS['configured']}?cookie=id={SECRETS['cookie']}&body=x")
        await tab.navigate(site.add(LOGIN_PAGE, "/login"))
        await tab.type("#first", SECRETS["short password"])
        await tab.type("#second", SECRETS["typed slowly"], slowly=True)
        await tab.type("#plain", "KEY")
        await tab.snapshot()
        assert (await tab.evaluate(f"'{SECRETS['script argument']}'")).value == SECRETS["script argument"]
        await tab.evaluate(f"fetch('/api', {{method: 'POST', body: '{SECRETS['request body']}'}}).then(() => 1)")
        await tab.click("button")
        state = json.dumps(await context.storage_state())
        await tab.navigate(site.url.replace("://", f"://ann:{SECRETS['url password']}@") + "/login")
    assert SECRETS["cookie"] in state and SECRETS["storage"] in state

    text = log_path.read_text(encoding="utf-8")
    encodings = (str, quote, lambda value: base64.b64encode(value.encode()).decode())
    assert [name for name, value in SECRETS.items() if any(encode(value) in text for encode in encodings)] == []
    entries = [(match[2], json.loads(match[3])) for match in map(LINE.fullmatch, text.splitlines())]
    assert entries[0] == ("SEND", {"id": 1, "method": "Browser.getVersion", "params": {}})
    assert (entries[1][0], entries[1][1]["id"]) == ("RECV", 1)
    assert entries[-1][1]["method"] == "Browser.close"

    def get_params(method):
        return [message["params"] for _, message in entries if message.get("method") == method]

    assert {params["key"] for params in get_params("Input.dispatchKeyEvent")} == {"***"}
    assert {key for params in get_params("Input.dispatchKeyEvent") for key in params} == {"type", "key"}
    assert {params["authChallengeResponse"] for params in get_params("Fetch.continueWithAuth")} == {"***"}
    assert f"{site.url}/files/<secret>KEY</secret>?***" in [params["url"] for params in get_params("Page.navigate")]


async def test_connections_append_bounded_lines_to_a_private_file(log_path):
    log_path.write_text("earlier\n")
    log_path.chmod(0o644)
    for _ in range(2):
        async with AsyncExitStack() as cleanup:
            wire_log = await open_wire_log(cleanup)
            wire_log.log_message("RECV", {"method": "A.b", "params": {f"key\n{index}": 1 for index in range(1000)}})
    earlier, *lines = log_path.read_text(encoding="utf-8").splitlines()
    assert (earlier, log_path.stat().st_mode & 0o777) == ("earlier", 0o600)
    assert [len(line) for line in lines] == [MAX_LINE_LENGTH] * 2
    assert len({LINE.fullmatch(line)[1] for line in lines}) == 2


async def test_a_malformed_message_is_logged_without_its_content(log_path):
    async with AsyncExitStack() as cleanup:
        (await open_wire_log(cleanup)).log_message("RECV", {"method": "A.b", "params": {"headers": ["private"]}})
    assert log_path.read_text(encoding="utf-8").endswith(' RECV "malformed message"\n')


async def test_without_the_variable_no_message_is_redacted(monkeypatch):
    monkeypatch.delenv(WIRE_LOG_VARIABLE, raising=False)
    monkeypatch.setattr("cdp_engine.protocol.wire_log.redact_message", lambda *_: pytest.fail("The log is enabled."))
    async with open_connection() as browser:
        assert await browser.connection.root.send("Browser.getVersion")


@pytest.mark.parametrize("create", [os.mkdir, os.mkfifo, lambda path: path.symlink_to(path.with_name("target"))])
async def test_a_path_that_is_not_a_regular_file_is_rejected(create, log_path):
    create(log_path)
    with pytest.raises(InvalidInput, match=f"{WIRE_LOG_VARIABLE} must name a writable regular file"):
        await Browser.open(BrowserOptions(headless=True))
    assert not log_path.with_name("target").exists()
