from mcp_server.config.reference import render_reference
from tests.support import PROJECT_ROOT


def test_the_migration_guide_lists_every_setting():
    assert render_reference() in (PROJECT_ROOT / "docs/migrating.md").read_text(encoding="utf-8")
