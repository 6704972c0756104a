import pytest

from cdp_engine.launcher.environment import ensure_utf8_locale
from cdp_engine.launcher.host import Host
from tests.support.agent import start_agent
from tests.support.servers import ISOLATED
from tests.support.waiting import wait_until

UPLOAD = """<input type=file id=field aria-label=Attach>
    <p id=zone ondragover="return false" ondrop="log.push(event.dataTransfer.files[0].name); return false">Zone</p>"""


@pytest.mark.parametrize("environ", [{"LC_ALL": "C"}, {"LC_ALL": "", "LANG": "xx_XX.UTF-8"}])
async def test_non_ascii_names_are_kept_without_a_utf8_locale(environ, tmp_path, site):
    (tmp_path / "résumé 亀.txt").write_text("abc")
    async with start_agent(tmp_path, *ISOLATED, env=environ) as agent:
        await agent.call_tool("navigate", url=site.add(f"{UPLOAD}<a href='/?body=1' download='Março.csv'>Report</a>"))
        await agent.call_tool("click", target="#field")
        await agent.call_tool("file_upload", paths=["résumé 亀.txt"])
        read_file = "async () => field.files[0].name + ': ' + await field.files[0].text()"
        assert "résumé 亀.txt: abc" in await agent.call_tool("evaluate", function=read_file)
        await agent.call_tool("click", target="a")
        await wait_until((tmp_path / ".cdp-engine/Março.csv").exists)


@pytest.mark.parametrize(
    ("environ", "expected_changes"),
    [
        ({"LANG": "C.UTF-8"}, {}),
        ({"LC_ALL": "C.UTF-8", "LANG": "xx_XX"}, {}),
        ({}, {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"}),
        ({"LC_ALL": "de_DE.ISO-8859-1"}, {"LC_ALL": "C.UTF-8", "LANGUAGE": "de_DE.ISO-8859-1"}),
        ({"LC_CTYPE": "C.UTF-8", "LC_TIME": "xx_XX.UTF-8", "LANGUAGE": "fr"}, {"LC_ALL": "C.UTF-8"}),
    ],
)
@pytest.mark.skipif(Host.current().system != "linux", reason="Only Linux takes the encoding from the locale")
def test_the_locale_is_replaced_only_if_it_is_not_an_installed_utf8_one(environ, expected_changes):
    assert ensure_utf8_locale(environ) == environ | expected_changes
