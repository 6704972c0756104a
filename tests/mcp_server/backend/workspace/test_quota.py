import json
import os

import pytest

from cdp_engine import Download, InvalidInput
from mcp_server.backend.workspace import quota
from tests.mcp_server.backend.workspace.helpers import create_workspace, write_file
from tests.support.agent import start_agent
from tests.support.servers import ISOLATED


async def write_output(workspace, size):
    path = await write_file(workspace, None, "x" * size)
    workspace.enforce_quota([])
    return path


async def test_only_unmodified_files_that_the_server_named_are_deleted(tmp_path):
    workspace = create_workspace(tmp_path, "--output-max-size=250")
    edited, oldest = await write_output(workspace, 100), await write_output(workspace, 100)
    edited.write_text("Now mine")
    named = await write_file(workspace, ".cdp-engine/named.txt", "x" * 1000)
    lookalike = workspace.output_dir / "result-2020-01-01T00-00-00.txt"
    lookalike.write_text("x" * 1000)

    restarted = create_workspace(tmp_path, "--output-max-size=250")
    newer = await write_output(restarted, 100)
    assert oldest.exists()
    newest = await write_output(restarted, 100)
    assert [path.exists() for path in (oldest, newer, newest)] == [False, True, True]
    oversized = await write_output(restarted, 1000)
    assert oversized.exists()
    assert all(path.exists() for path in (edited, named, lookalike))


async def test_downloads_and_screenshots_count_towards_the_size(tmp_path, site):
    flags = "--output-dir=out", "--output-max-size=1", "--file-paths=absolute", "--image-responses=omit"
    async with start_agent(tmp_path, *ISOLATED, *flags) as agent:
        await agent.call_tool("navigate", url=site.add('<a href="/?download=report.txt&body=figures">Report</a>'))
        assert str(tmp_path / "out/report.txt") in await agent.call_tool("click", target=agent.find_ref("Report"))
        assert f"({tmp_path}/out/screenshot-" in await agent.call_tool("take_screenshot")
        assert [part.type for part in agent.result.content] == ["text"]
    assert [path.suffix for path in (tmp_path / "out").glob("[!.]*")] == [".png"]


async def test_past_the_default_limit_a_download_is_refused_and_none_is_deleted(site, tmp_path):
    output_directory = tmp_path / ".cdp-engine"
    output_directory.mkdir()
    video = output_directory / "video.mp4"
    video.touch()
    os.truncate(video, quota.DEFAULT_MAX_DOWNLOAD_SIZE - 1)
    entry = [video.name, video.stat().st_size, video.stat().st_mtime_ns]  # In the format of 0.2.0.
    (output_directory / quota.MANIFEST_NAME).write_text(json.dumps(entry) + "\n")
    async with start_agent(tmp_path, *ISOLATED) as agent:
        await agent.call_tool(
            "navigate", url=site.add("".join(f"<a id={n} href='/?download={n}&body=12'>Go</a>" for n in "ab"))
        )
        assert "Downloaded a" in await agent.call_tool("click", target="#a")
        assert "The download of b failed: it was refused" in await agent.call_tool("click", target="#b")
        assert sorted(path.name for path in output_directory.glob("[!.]*")) == ["a", "video.mp4"]
        await agent.call_tool("take_screenshot")
        assert "was not replaced" in await agent.call_failing_tool("snapshot", filename=".cdp-engine/a")
        video.unlink()
        assert "Downloaded b" in await agent.call_tool("click", target="#b")
    assert (output_directory / "a").read_text() == "12"


async def test_running_downloads_count_towards_the_default_file_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(quota, "MAX_FILE_COUNT", 2)
    workspace = create_workspace(tmp_path)
    generated_paths = [await write_file(workspace, None) for _ in range(3)]
    for name in "ab":
        workspace.admit_download(Download("", name))
    with pytest.raises(InvalidInput, match="refused"):
        workspace.admit_download(Download("", "c"))
    assert all(path.exists() for path in generated_paths)


async def test_with_an_explicit_limit_the_reply_names_what_was_deleted(site, tmp_path):
    async with start_agent(tmp_path, *ISOLATED, "--output-max-size=3") as agent:
        assert "Deleted" not in await agent.call_tool("navigate", url=f"{site.url}/?download=jan.csv&body=12")
        assert "--output-max-size: jan.csv" in await agent.call_tool(
            "navigate", url=f"{site.url}/?download=feb.csv&body=12"
        )
    assert [path.name for path in (tmp_path / ".cdp-engine").glob("*.csv")] == ["feb.csv"]
