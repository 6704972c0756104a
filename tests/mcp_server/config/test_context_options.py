import base64
import json
import subprocess

import pytest

from cdp_engine import InvalidInput
from mcp_server.config import Settings, validate_context_settings
from tests.support.agent import SERVER, start_agent
from tests.support.servers import ISOLATED


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"device": "Nokia 3310"}, "no device"),
        ({"blocked_origins": ["a.example,b.example"]}, "malformed"),
        ({"grant_permissions": ["telepathy"]}, "no permission"),
        ({"extra_http_headers": {"Bad Name": "1"}}, "cannot name a header"),
        ({"locale": "in German"}, "language tag"),
        ({"timezone_id": "Mars/Olympus"}, "time zone"),
        ({"storage_state": {"cookies": 3}}, "cookies:? should be"),
    ],
)
def test_an_invalid_setting_is_refused_at_start(values, cause):
    with pytest.raises(InvalidInput, match=cause):
        validate_context_settings(Settings(**values))


def test_a_broken_storage_state_stops_the_server_at_start(tmp_path):
    (tmp_path / "state.json").write_text("{")
    process = subprocess.run(
        [*SERVER, "--storage-state=state.json"], cwd=tmp_path, input="", capture_output=True, text=True
    )
    assert process.returncode == 1
    assert "state.json" in process.stderr


async def test_http_credentials_answer_a_challenge_and_are_not_shown(site, tmp_path):
    expected = f"Basic {base64.b64encode(b'ann:tulip-harbour').decode()}"
    site.pages["/private"] = lambda request: (
        (200, {}, "Members only")
        if request.headers["Authorization"] == expected
        else (401, {"WWW-Authenticate": "Basic realm=club"}, "Denied")
    )
    credentials = {"username": "ann", "password": "tulip-harbour", "origin": site.url}
    (tmp_path / "config.json").write_text(json.dumps({"browser": {"contextOptions": {"httpCredentials": credentials}}}))
    async with start_agent(tmp_path, *ISOLATED, "--config=config.json", "--caps=config") as agent:
        assert "Members only" in await agent.call_tool("navigate", url=f"{site.url}/private")
        assert '"httpCredentials": "<hidden>"' in await agent.call_tool("get_config")
