import json

import pytest

from cdp_engine import ContextOptions, InvalidInput
from mcp_server.backend.workspace import Workspace
from mcp_server.config import load_settings
from tests.mcp_server.backend.workspace.helpers import create_workspace, list_untracked_files, write_file
from tests.support.agent import start_agent
from tests.support.servers import ISOLATED


def read_tree(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


async def test_no_tool_replaces_a_users_file(agent, site, tmp_path):
    (tmp_path / "app.py").write_text("mine")
    await agent.call_tool("navigate", url=site.add("<h1>Page</h1>"))
    await agent.call_tool("start_tracing")
    for tool, arguments in {
        "snapshot": {},
        "find": {"text": "Page"},
        "take_screenshot": {},
        "pdf_save": {},
        "console_messages": {},
        "network_requests": {},
        "network_request": {"index": 1},
        "stop_tracing": {},
        "storage_state": {},
        "export_test": {},
        "evaluate": {"function": "() => log.push('ran')"},
    }.items():
        assert '"app.py" was not replaced' in await agent.call_failing_tool(tool, filename="app.py", **arguments), tool
    assert (tmp_path / "app.py").read_text() == "mine"
    assert "Result\n[]" in await agent.call_tool("evaluate", function="log")


async def test_is_own_kind_permits_that_kind_and_dot_directories(tmp_path):
    workspace = create_workspace(tmp_path)
    (tmp_path / "own.json").write_text("state")
    (tmp_path / "other.json").write_text("package")
    for name in ("own.json", "playwright/.auth/user.json"):
        assert (await write_file(workspace, name, is_own_kind=b"state".__eq__)).read_text() == "new"
    for name in ("other.json", ".git/hooks/pre-commit"):
        with pytest.raises(InvalidInput, match=name):
            await write_file(workspace, name, is_own_kind=b"state".__eq__)


@pytest.mark.parametrize("flag", ["--isolated", "--output-dir=.", "--allow-unrestricted-file-access"])
@pytest.mark.parametrize(
    "name",
    [
        ".envrc",
        "src/.vscode/tasks.json",
        "src/../.claude/settings.json",
        ".cdp-engine/../.npmrc",
        "link-to-hidden/new",
        ".hidden-link/new",
        "dangling",
        ".git/config",
        "vendor/.GIT/config",
        "GIT~1/config",
        ".cdp-engine/.git/config",
        ".cdp-engine/.gitignore",
        ".cdp-engine/.cdp-engine-writes",
        "link-to-file",
        "hard-link",
    ],
)
async def test_a_refusal_names_the_file_and_changes_nothing(tmp_path, monkeypatch, name, flag):
    monkeypatch.chdir(tmp_path)
    for directory in (".hidden", "src"):
        (tmp_path / directory).mkdir()
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "hard-link").hardlink_to(tmp_path / "mine")
    links = {"link-to-hidden": ".hidden", ".hidden-link": "src", "dangling": ".profile", "link-to-file": "mine"}
    for link, target in links.items():
        (tmp_path / link).symlink_to(target)
    before = read_tree(tmp_path)
    with pytest.raises(InvalidInput, match=name):
        await write_file(create_workspace(tmp_path, flag), name)
    assert read_tree(tmp_path) == before


async def test_a_workspace_may_itself_be_in_a_dot_directory(tmp_path):
    root = tmp_path / ".worktrees/feature"
    root.mkdir(parents=True)
    for name in ("page.yml", str(root / "out/page.yml"), ".cdp-engine/page.yml"):
        assert (await write_file(create_workspace(root), name)).read_text() == "new"


def test_an_output_directory_under_git_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match=r"--output-dir.*under \.git"):
        load_settings([f"--output-dir={tmp_path}/.git/out"], {})


async def test_the_secrets_file_is_not_uploaded_dropped_served_or_written(site, tmp_path):
    for directory in ("config", "linking", "public"):
        (tmp_path / directory).mkdir()
    secrets = tmp_path / "config/secrets.env"
    secrets.write_text("TOKEN=sk-live-abcdef")
    (tmp_path / "symbolic.txt").symlink_to(secrets)
    (tmp_path / "hard.txt").hardlink_to(secrets)
    (tmp_path / "linking/inner").symlink_to(secrets.parent)
    (tmp_path / "public/readme.txt").write_text("Public")
    page = "<input id=file type=file><input id=directory type=file webkitdirectory onchange=log.push(files[0].name)>"
    async with start_agent(tmp_path, *ISOLATED, "--secrets=config/secrets.env", "--caps=network,storage") as agent:
        await agent.call_tool("navigate", url=site.add(page))
        for name in ("config/secrets.env", "symbolic.txt", "hard.txt"):
            assert "secrets, so" in await agent.call_failing_tool("drop", target="#file", paths=[name])
            assert "secrets, so" in await agent.call_failing_tool("route", pattern="**/data", bodyFile=name)
            assert "secrets, so" in await agent.call_failing_tool("storage_state", filename=name)
        assert "secrets, so" in await agent.call_failing_tool("drop", target="#file", paths=["config"])
        await agent.call_tool("click", target="#directory")
        for name in ("hard.txt", "config", "linking", "."):
            assert "secrets, so" in await agent.call_failing_tool("file_upload", paths=[name])
        await agent.call_tool("file_upload", paths=["public"])
    assert secrets.read_text() == "TOKEN=sk-live-abcdef"


async def test_a_deleted_secrets_file_is_not_recreated_in_any_case(tmp_path):
    (tmp_path / "secrets.env").write_text("A=b")
    workspace = create_workspace(tmp_path, f"--secrets={tmp_path}/secrets.env")
    (tmp_path / "secrets.env").unlink()
    with pytest.raises(InvalidInput, match="secrets, so"):
        await write_file(workspace, "SECRETS.env")


def test_a_config_file_with_credentials_is_protected_like_the_secrets_file(tmp_path):
    config = {"browser": {"contextOptions": {"httpCredentials": {"username": "ann", "password": "tulip"}}}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InvalidInput, match="secrets, so"):
        create_workspace(tmp_path, f"--config={tmp_path}/config.json").resolve("config.json")


@pytest.mark.parametrize("flags", [[], ["--output-dir=out"]], ids=["default", "explicit"])
async def test_an_output_directory_that_a_download_creates_ignores_itself(site, tmp_path, flags):
    async with start_agent(tmp_path, *ISOLATED, *flags) as agent:
        assert "Downloaded a.csv" in await agent.call_tool("navigate", url=f"{site.url}/?download=a.csv&body=1")
    assert [name for name in list_untracked_files(tmp_path) if not name.startswith(".cache/")] == []


async def test_the_librarys_default_downloads_directory_ignores_itself(browser, site, tmp_path):
    context = await browser.new_context(ContextOptions(downloads_dir=tmp_path / ".cdp-engine"))
    outcome = await (await context.new_tab()).navigate(f"{site.url}/?download=a.csv&body=1")
    await context.close()
    assert outcome.downloads[0].path.exists()
    assert list_untracked_files(tmp_path) == []


async def test_a_users_files_and_gitignore_in_the_output_directory_stay_as_they_are(tmp_path):
    for name, text in (("docs/guide.md", "Guide"), (".cdp-engine/.gitignore", "*.png\n")):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    await write_file(create_workspace(tmp_path), None)
    await write_file(create_workspace(tmp_path, f"--output-dir={tmp_path}/docs"), None)
    assert "docs/guide.md" in list_untracked_files(tmp_path)
    assert (tmp_path / ".cdp-engine/.gitignore").read_text() == "*.png\n"


async def test_links_cannot_lead_out(tmp_path):
    root, outside = tmp_path / "root", tmp_path / "root-two"
    for directory in (root, outside):
        directory.mkdir()
    (root / "link").symlink_to(outside)
    (root / "dangling").symlink_to(outside / "new")
    (root / ".cdp-engine").symlink_to(outside)
    workspace = create_workspace(root)
    for name in ("link/file", "dangling", ".cdp-engine/file", "../root-two/file", str(outside / "file")):
        with pytest.raises(InvalidInput, match="outside the workspace"):
            await write_file(workspace, name)
    for name, cause in ((".", "is a directory"), ("a\0b", "not a usable path"), ("x" * 300, "too long|not a usable")):
        with pytest.raises(InvalidInput, match=cause):
            await write_file(workspace, name)
    assert list(outside.iterdir()) == []
    assert create_workspace(root, f"--output-dir={outside}").resolve("link/file") == outside / "file"
    assert create_workspace(root, "--allow-unrestricted-file-access").resolve("dangling") == outside / "new"
    assert Workspace(root, load_settings([], {}), [outside]).resolve("link/file") == outside / "file"


@pytest.mark.parametrize("home_name", [".", "ann"], ids=["home", "parent of home"])
async def test_the_home_directory_is_no_implied_workspace(tmp_path, short_tmp_path, home_name):
    (tmp_path / home_name).mkdir(exist_ok=True)
    (tmp_path / "taxes.json").write_text("{}")
    environment = {"HOME": str(tmp_path / home_name), "TMPDIR": str(short_tmp_path)}
    async with start_agent(tmp_path, "--caps=config,storage", env=environment) as agent:
        assert f'"outputDir": "{short_tmp_path}' in await agent.call_tool("get_config")
        assert "outside the workspace" in await agent.call_failing_tool(
            "set_storage_state", filename=str(tmp_path / "taxes.json")
        )
