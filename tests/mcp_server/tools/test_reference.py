from mcp_server.tools.reference import render_reference
from tests.support import PROJECT_ROOT


def test_the_tool_reference_is_current():
    assert (PROJECT_ROOT / "docs/tools.md").read_text(encoding="utf-8") == render_reference()
