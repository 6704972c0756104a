import re

from cdp_engine.utils.redaction import MASK

NO_FAVICON = "<link rel=icon href=data:,>"


async def test_credential_headers_are_masked_in_replies_and_files(agent, site, tmp_path):
    site.pages["/api"] = lambda _request: (200, {"X-Auth-Token": "hush-3"}, "")
    script = "fetch('/api', {headers: {Authorization: 'Bearer hush-1', 'X-Api-Key': 'hush-2', 'X-Page': '7'}})"
    await agent.call_tool("navigate", url=site.add(f'{NO_FAVICON}<button onclick="{script}">Load</button>'))
    await agent.call_tool("click", target="button")
    await agent.call_tool("network_request", index=2, filename="request.txt")
    for text in (await agent.call_tool("network_request", index=2), (tmp_path / "request.txt").read_text()):
        assert f"Authorization: Bearer {MASK}" in text and f"X-Auth-Token: {MASK}" in text and "X-Page: 7" in text
        assert "hush" not in text


async def test_a_binary_request_body_is_marked_and_saved_exactly(agent, site, tmp_path):
    await agent.call_tool("navigate", url=site.add(NO_FAVICON))
    cases = [(9000, 256, "bytes"), (300, 256, "bytes"), (300, 256, "new Blob([bytes])"), (9000, 1, "bytes")]
    for index, (size, modulus, body) in enumerate(cases, 2):
        script = f"const bytes = new Uint8Array({size}).map((_, index) => index % {modulus})"
        await agent.call_tool(
            "evaluate", function=f"async () => {{ {script}; await fetch('/', {{method: 'POST', body: {body}}}) }}"
        )
        reply = await agent.call_tool("network_request", index=index, part="request-body")
        assert f"binary ({size} bytes)" in reply
        saved = tmp_path / re.search(r"\[Body\]\((.*)\)", reply)[1]
        assert saved.read_bytes() == bytes(offset % modulus for offset in range(size))


async def test_a_multipart_body_says_that_a_files_content_is_not_logged(agent, site, tmp_path):
    (tmp_path / "notes.txt").write_text("Notes")
    script = "fetch('/', {method: 'POST', body: new FormData(form)})"
    await agent.call_tool(
        "navigate", url=site.add(f'{NO_FAVICON}<form><input type=file name=notes onchange="{script}">')
    )
    await agent.call_tool("click", target="input")
    await agent.call_tool("file_upload", paths=["notes.txt"])
    assert "may only look empty" in await agent.call_tool("network_request", index=2, part="request-body")
