import subprocess
import sys

from tests.support.servers import ISOLATED, find_browser_processes, start_raw_client


def test_malformed_input_a_huge_argument_and_a_non_utf8_locale_leave_the_server_working(tmp_path, site):
    environment = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    with start_raw_client(tmp_path, *ISOLATED, env=environment) as client:
        client.write(b'not json\n\xff\xfe\x00\n{"jsonrpc": "2.0", "id": 7\n[]\n\n42\n' + b"[" * 100_000 + b"\n")
        refusal = client.call_tool("type", target="input", text="x" * 20_000_000)
        assert "at most 1000000 characters" in refusal
        assert len(refusal) < 500
        assert not find_browser_processes(tmp_path)
        client.call_tool("navigate", url=site.add('<input oninput="p.textContent = `Got ${value}`"><p id=p>'))
        assert "Got żółw 亀" in client.call_tool("type", target="input", text="żółw 亀")
        client.call_tool("snapshot", filename="page.yml")
    assert "żółw 亀" in (tmp_path / "page.yml").read_text(encoding="utf-8")


def test_stdio_does_not_import_the_http_transport():
    imports = "import sys, mcp_server.__main__, mcp_server.transports.stdio"
    check = f"{imports}; sys.exit('mcp_server.transports.http' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
