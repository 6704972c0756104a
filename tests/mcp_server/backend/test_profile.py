import asyncio
import hashlib
import json
import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tests.support.agent import start_agent
from tests.support.servers import ISOLATED, connect_agent, log_in, show_cookies, start_http_server

STORES_NOTE = "<script>document.write('had ' + localStorage.note); localStorage.note = 'kept'</script>"


async def get_profile_name(agent):
    return re.search(r"persistent profile (\S+)\.", await agent.call_tool("profile", action="status"))[1]


async def test_servers_that_start_at_once_each_get_a_profile_that_keeps_its_login(tmp_path, site):
    barrier = asyncio.Barrier(3)

    async def run_server():
        async with start_agent(tmp_path, "--headless") as agent:
            first_reply = await show_cookies(agent, site)
            name = await get_profile_name(agent)
            assert ("default profile is in use" in first_reply) == name.endswith(("-2", "-3"))
            await log_in(agent, site, name)
            await barrier.wait()
            return name

    first, *others = sorted(await asyncio.gather(*(run_server() for _ in range(3))))
    assert others == [f"{first}-2", f"{first}-3"]
    async with start_agent(tmp_path, "--headless") as agent:
        assert re.search(rf"Cookies: user={first}\b(?!-)", await show_cookies(agent, site))
        assert ", ".join([first, *others]) in await agent.call_tool("profile", action="list")


async def test_a_return_to_the_default_profile_is_announced(tmp_path, site):
    async with start_agent(tmp_path, "--headless") as first, start_agent(tmp_path, "--headless") as second:
        for step in ("snapshot", "close"):
            await first.call_tool(step)
            await second.call_tool(step)
        assert re.search(r"instead of workspace-\S+-2\.", await show_cookies(second, site))


async def test_an_isolated_server_leaves_nothing_on_disk(tmp_path, short_tmp_path, site):
    home = {"HOME": str(tmp_path), "TMPDIR": str(short_tmp_path), "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": ""}
    (workspace := tmp_path / "project").mkdir()
    async with start_agent(workspace, *ISOLATED, env=home) as agent:
        await log_in(agent, site, "brief")
        await agent.call_tool("navigate", url=site.add(STORES_NOTE))
        assert list(short_tmp_path.iterdir())
    assert list(short_tmp_path.iterdir()) == []
    assert [path for path in tmp_path.rglob("*") if path.is_file() and "fontconfig" not in path.parts] == []


async def test_each_workspace_has_its_own_default_profile(tmp_path, site):
    first, second, alias = tmp_path / "a/my app", tmp_path / "b/my app", tmp_path / "alias"
    first.mkdir(parents=True)
    second.mkdir(parents=True)
    alias.symlink_to(first)
    cache = {"CDP_ENGINE_CACHE": str(tmp_path / "cache")}
    async with start_agent(first, "--headless", env=cache) as agent:
        await agent.call_tool("navigate", url=site.add("<script>document.cookie = 'sid=first'</script>"))
        assert re.fullmatch(r"workspace-my-app-[0-9a-f]{12}", await get_profile_name(agent))
    async with start_agent(second, "--headless", env=cache) as agent:
        assert "Cookies: none" in await show_cookies(agent, site)
    async with start_agent(alias, *ISOLATED, env=cache) as agent:
        await agent.call_tool("profile", action="switch", mode="persistent")
        assert "Cookies: sid=first" in await show_cookies(agent, site)


async def test_a_server_without_a_workspace_has_a_profile_that_does_not_depend_on_tmpdir(tmp_path, short_tmp_path):
    async with start_agent(tmp_path, "--headless", env={"HOME": str(tmp_path), "TMPDIR": str(short_tmp_path)}) as agent:
        assert await get_profile_name(agent) == "workspace-none"


async def test_the_default_profile_of_0_2_0_opens_whole_by_name(tmp_path, site):
    """Version 0.2.0 wrote the archive's files on Chromium 150, at http://app.test."""
    profile = tmp_path / ".cache/profiles/default"
    shutil.unpack_archive(Path(__file__).with_name("profile_0.2.0.zip"), profile)
    with closing(sqlite3.connect(profile / "Default/Cookies", autocommit=True)) as database:
        # A cookie lasts 400 days at most, so its timestamps are moved to today. They count microseconds from 1601.
        database.execute(
            "UPDATE cookies SET creation_utc = :now, last_access_utc = :now, last_update_utc = :now, "
            "expires_utc = has_expires * (expires_utc - creation_utc + :now)",
            {"now": int((time.time() + 11_644_473_600) * 1e6)},
        )
    switch = f"--host-resolver-rules=MAP app.test {site.url.removeprefix('http://')}"
    (tmp_path / "config.json").write_text(json.dumps({"browser": {"launchOptions": {"args": [switch]}}}))
    read_state = """async () => {
        const result = request => new Promise(resolve => request.onsuccess = () => resolve(request.result))
        const database = await result(indexedDB.open('app'))
        const note = await result(database.transaction('notes').objectStore('notes').get(1))
        return [...document.cookie.split('; ').sort(), localStorage.theme, note].join('|')
    }"""
    async with start_agent(tmp_path, "--headless", "--config=config.json") as agent:
        assert "Cookies: none" in await agent.call_tool("navigate", url="http://app.test/cookies")
    async with start_agent(tmp_path, "--headless", "--config=config.json", "--profile", "default") as agent:
        await agent.call_tool("navigate", url="http://app.test/")
        assert "remember=token-1|session=token-2|dark|first note" in await agent.call_tool(
            "evaluate", function=read_state
        )


async def test_a_persistent_profile_runs_its_extensions(tmp_path, site):
    extension = tmp_path / "extension"
    extension.mkdir()
    content_script = {"matches": ["<all_urls>"], "js": ["content.js"], "run_at": "document_end"}
    manifest = {"manifest_version": 3, "name": "Marker", "version": "1", "content_scripts": [content_script]}
    (extension / "manifest.json").write_text(json.dumps(manifest))
    (extension / "content.js").write_text("document.body.append('Added by the extension')")
    # An unpacked extension's id is the hash of its path, in the letters a to p. Location 4 means unpacked.
    extension_id = "".join(chr(97 + int(digit, 16)) for digit in hashlib.sha256(bytes(extension)).hexdigest()[:32])
    permissions = {"scriptable_host": ["<all_urls>"]}
    entry = {
        "location": 4,
        "path": str(extension),
        "active_permissions": permissions,
        "granted_permissions": permissions,
    }
    preferences = {"extensions": {"settings": {extension_id: entry}, "ui": {"developer_mode": True}}}
    (tmp_path / "profile/Default").mkdir(parents=True)
    (tmp_path / "profile/Default/Preferences").write_text(json.dumps(preferences))
    async with start_agent(tmp_path, "--headless", "--user-data-dir=profile") as agent:
        await agent.call_tool("navigate", url=site.add("<p>Page</p>"))
        await agent.call_tool("wait_for", text="Added by the extension")


async def test_without_a_token_a_shared_context_does_not_get_the_workspace_profile(tmp_path, site):
    async with start_agent(tmp_path, "--headless") as agent:
        await log_in(agent, site, "owner")
    for expected in ("Cookies: none", "Cookies: user=team"):
        with start_http_server(tmp_path, "--shared-browser-context") as server:
            async with connect_agent(server.url) as agent:
                assert expected in await show_cookies(agent, site)
                await log_in(agent, site, "team")
