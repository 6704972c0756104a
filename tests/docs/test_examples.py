"""The examples in the docs, run as they are written. test_library.py has the library guide's."""

import ast
import json
import re
import sys
from pathlib import Path

import pytest

import cdp_engine
from tests.support import PROJECT_ROOT
from tests.support.agent import start_agent

ROOT = PROJECT_ROOT
PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted(ROOT.glob("docs/*.md")))]


def examples(language, pages=PAGES):
    for page in pages:
        blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
        yield from (pytest.param(block, id=f"{page}-{number}") for number, block in enumerate(blocks, 1))


@pytest.mark.parametrize("code", list(examples("python", [page for page in PAGES if page != "docs/library.md"])))
async def test_a_python_example_runs(code, browser, context, tab, site, tmp_path, monkeypatch):
    """It may take for granted the public names, a browser, two contexts and a tab."""
    monkeypatch.chdir(tmp_path)
    Path("auth.json").write_text('{"cookies": []}')
    site.add("<p>12 orders</p>", "/")
    before = set(browser.contexts.values())
    given = {"Path": Path, "browser": browser, "context": context, "other": await browser.new_context(), "tab": tab}
    names = {name: getattr(cdp_engine, name) for name in cdp_engine.__all__} | given
    source = code.replace("http://127.0.0.1:8000", site.url)
    try:
        await eval(compile(source, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    finally:
        for opened in set(browser.contexts.values()) - before:
            await opened.close()


@pytest.mark.parametrize(
    "config",
    [
        *(example for example in examples("json") if '"command"' in example.values[0]),
        pytest.param((ROOT / "examples/dashboard/.mcp.json").read_text(encoding="utf-8"), id="dashboard"),
    ],
)
async def test_a_client_config_starts_a_server(config, tmp_path):
    [server] = json.loads(config)["mcpServers"].values()
    command = [str(Path(sys.executable).with_name(server["command"]))]
    async with start_agent(tmp_path, *server["args"], command=command) as agent:
        assert "Ready" in await agent.call_tool("navigate", url="data:text/html,<h1>Ready</h1>")
