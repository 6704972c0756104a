"""Emulation from the server's flags, config file and tools to what a page observes."""

import json

from tests.support.agent import start_agent

DEVICE_INFO_PAGE = """<meta name=viewport content="width=device-width"><script>document.write([
    innerWidth + 'x' + innerHeight, devicePixelRatio, navigator.maxTouchPoints ? 'touch' : 'mouse',
    navigator.userAgent.match(/iPhone|Android/) ?? 'desktop', !!navigator.userAgentData?.mobile].join(' '))</script>"""


async def test_resize_switches_between_mobile_and_desktop_devices(tmp_path, site):
    page = site.add(DEVICE_INFO_PAGE)
    async with start_agent(tmp_path, "--headless", "--isolated", "--mobile") as agent:
        assert "360x732 3 touch Android true" in await agent.call_tool("navigate", url=page)
        for arguments, expected in [
            ({"device": "iphone 15"}, "393x659 3 touch iPhone false"),
            ({"width": 400, "height": 500}, "400x500 3 touch iPhone false"),
            ({"mobile": False}, "1280x720 1 mouse desktop false"),
            ({"mobile": True, "width": 375, "height": 667}, "375x667 3 touch Android true"),
        ]:
            await agent.call_tool("resize", **arguments)
            assert expected in await agent.call_tool("navigate", url=page)
        assert "iPhone 15" in await agent.call_failing_tool("resize", device="iPhone 15 Ultra")
        assert "together" in await agent.call_failing_tool("resize", width=300)
        assert "from 1 to" in await agent.call_failing_tool("resize", width=0, height=1)


async def test_media_overrides_accumulate_and_clear(agent, site):
    queries = {"dark": "(prefers-color-scheme: dark)", "calm": "(prefers-reduced-motion)", "paper": "print"}
    styles = "".join(f"@media {query} {{ #{name} {{ display: block }} }}" for name, query in queries.items())
    paragraphs = "".join(f"<p id={name}>Is {name}</p>" for name in queries)
    await agent.call_tool("navigate", url=site.add(f"<style>p {{ display: none }} {styles}</style>{paragraphs}"))
    assert "Is dark" in await agent.call_tool("emulate_media", colorScheme="dark")
    await agent.call_tool("emulate_media", reducedMotion="reduce", media="print")
    await agent.call_tool("emulate_media", colorScheme=None)
    snapshot = await agent.call_tool("snapshot")
    assert [name for name in queries if name in snapshot] == ["calm", "paper"]
    assert "at least one" in await agent.call_failing_tool("emulate_media")


async def test_config_reaches_pages_frames_and_popups(tmp_path, site):
    options = {
        "viewport": {"width": 800, "height": 600},
        "deviceScaleFactor": 2,
        "hasTouch": True,
        "locale": "de-DE",
        "timezoneId": "Asia/Tokyo",
        "colorScheme": "dark",
        "geolocation": {"latitude": 52.5, "longitude": 13.4},
        "permissions": ["geolocation", "local-network-access"],
        "extraHTTPHeaders": {"X-Team": "blue"},
    }
    (tmp_path / "init.js").write_text("window.greeting = 'hallo'")
    (tmp_path / "config.json").write_text(
        json.dumps({"browser": {"contextOptions": options, "initScript": ["init.js"]}})
    )
    info_script = """<script>document.write([greeting, navigator.maxTouchPoints > 0, navigator.language,
        (1.5).toLocaleString(), new Date(0).getHours(), matchMedia('(prefers-color-scheme: dark)').matches].join(' '))
        </script>"""
    expected = "hallo true de-DE 1,5 9 true"
    site.add(info_script, "/inner")
    page = site.add(
        f"{info_script}<iframe src={site.other_url}/inner></iframe>"
        "<button onclick=\"window.open('/inner')\">Pop</button>"
    )
    async with start_agent(tmp_path, "--headless", "--isolated", "--config=config.json") as agent:
        await agent.call_tool("navigate", url=page)
        assert (await agent.call_tool("snapshot")).count(expected) == 2
        get_latitude = "new Promise(done => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude)))"
        assert "52.5" in await agent.call_tool("evaluate", function=get_latitude)
        assert "1600" in await agent.call_tool("evaluate", function="innerWidth * devicePixelRatio")
        await agent.call_tool("click", target=agent.find_ref("Pop"))
        assert expected in await agent.call_tool("snapshot", tab="t2")
    headers = site.requests[0][2]
    assert (headers["X-Team"], headers["Accept-Language"][:5]) == ("blue", "de-DE")
