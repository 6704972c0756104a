import json
import subprocess
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from mcp import StdioServerParameters, types

from mcp_server.transports.roots import parse_root_uri
from tests.support.agent import SERVER
from tests.support.servers import RawStdioClient, connect_agent, start_server


@pytest.mark.parametrize(
    ("uri", "expected"),
    [
        ("file:///c%3A/my%20work", PureWindowsPath("c:/my work")),
        ("file:///C:/work", PureWindowsPath("C:/work")),
        ("file://c%3A/work", PureWindowsPath("c:/work")),
        ("file://wsl.localhost/Ubuntu/work", PureWindowsPath("//wsl.localhost/Ubuntu/work")),
        ("c:\\100%25 work", PureWindowsPath("c:/100%25 work")),
        ("/c:/work", PureWindowsPath("c:/work")),
        ("file://localhost/srv/caf%C3%A9", PurePosixPath("/srv/café")),
        ("/srv/c# 100%25", PurePosixPath("/srv/c# 100%25")),
    ],
)
def test_a_root_is_a_file_uri_or_a_bare_path(uri, expected):
    assert parse_root_uri(uri, is_windows=isinstance(expected, PureWindowsPath)) == expected


@pytest.mark.parametrize("uri", ["", "work", "https://example.test/work", "file://other-machine/work"])
def test_a_root_that_names_no_local_absolute_path_is_skipped(uri):
    assert parse_root_uri(uri, is_windows=False) is None


def test_a_bare_path_is_the_workspace_on_a_session(tmp_path):
    root = tmp_path / "a root"
    root.mkdir()
    with start_server(tmp_path, "--caps=config", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = RawStdioClient(process, capabilities={"roots": {}})
        client.start_call("get_config")
        request = json.loads(process.stdout.readline())
        result = {"roots": [{"uri": "untitled:1"}, {"uri": str(root)}]}
        client.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode() + b"\n")
        assert str(root / ".cdp-engine") in client.read_result("get_config")["content"][0]["text"]


def test_a_bare_path_is_the_workspace_without_a_session(tmp_path):
    root = tmp_path / "a root"
    root.mkdir()
    params = {
        "name": "browser_get_config",
        "requestState": "roots",
        "inputResponses": {"roots": {"roots": [{"uri": str(root)}]}},
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
        },
    }
    with start_server(tmp_path, "--caps=config", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        print(json.dumps(request), file=process.stdin, flush=True)
        assert str(root / ".cdp-engine") in process.stdout.readline()


@pytest.mark.parametrize(
    ("mode", "flags", "expected"), [("legacy", [], "a root"), ("auto", [], "a root"), ("auto", ["--ignore-roots"], ".")]
)
async def test_the_first_root_that_exists_is_the_workspace(mode, flags, expected, tmp_path):
    (tmp_path / "a root").mkdir()

    async def list_roots(_context):
        return types.ListRootsResult(
            roots=[types.Root(uri=(tmp_path / name).as_uri()) for name in ("absent", "a root")]
        )

    server = StdioServerParameters(command=SERVER[0], args=[*SERVER[1:], "--caps=config", *flags], cwd=tmp_path)
    async with connect_agent(server, mode=mode, list_roots_callback=list_roots) as agent:
        assert f'"outputDir": "{tmp_path / expected / ".cdp-engine"}"' in await agent.call_tool("get_config")
