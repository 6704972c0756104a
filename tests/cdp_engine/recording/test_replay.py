"""Session files, and the `replay` command."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from cdp_engine import Redactor, Timeouts
from cdp_engine.actions.fields import Secret, get_pieces
from cdp_engine.cli import main
from cdp_engine.recording.recorder import Recording
from cdp_engine.recording.redaction import conceal_text
from cdp_engine.recording.replay import Replay
from cdp_engine.recording.session_file import dump_script, load_script

NAVIGATE_STEP = {"action": "navigate", "url": "/"}


def build_session_json(*steps, **overrides):
    header = {"format": "cdp-engine-session", "version": 1, "setup": {"base_url": "http://127.0.0.1:9"}}
    return json.dumps(header | {"steps": steps} | overrides)


async def test_example_sessions_pass_in_shards(dashboard_url, command_runner, tmp_path):
    files = [str(path) for path in (tmp_path / "tests").glob("*.json")]
    exit_code, output = await command_runner.replay(
        *files, "--base-url", dashboard_url, "--shard=1/2", "--junit=out/junit.xml"
    )
    assert exit_code == 0 and "2 passed, 0 failed" in output, output
    cases = ElementTree.parse(tmp_path / "out/junit.xml").iter("testcase")
    assert [case.get("classname") for case in cases] == ["date-filter", "phone"]
    assert not (tmp_path / ".cdp-engine").exists()


async def test_flaky_session_is_reported_with_a_trace(site, command_runner, tmp_path):
    response_bodies = iter(["Ready <b>", "Broken", "Ready <b>"])
    site.pages["/"] = lambda _: (200, {"Content-Type": "text/plain"}, next(response_bodies))
    check = {"action": "verify_text", "text": "Ready <b>"}
    (tmp_path / "a.json").write_text(build_session_json(NAVIGATE_STEP, check, name="Odd \uffff\x01 & <name>"))
    exit_code, output = await command_runner.replay(
        "a.json", "--base-url", site.url, "--repeat=3", "--junit=j.xml", "--timeout=1"
    )
    assert exit_code == 1 and "failed 1 of 3 runs" in output, output
    report = ElementTree.parse(tmp_path / "j.xml").getroot()
    assert (report.get("tests"), report.get("failures")) == ("3", "1")
    assert report.find(".//failure").text.startswith('Step 2, verify_text "Ready <b>": The text')
    (trace,) = (tmp_path / ".cdp-engine").glob("*.html")
    assert trace.name in output and "Broken" in trace.read_text()


async def test_missing_download_fails_the_run(site, command_runner, tmp_path):
    click = {"action": "click", "target": "button", "downloads": 1}
    (tmp_path / "a.json").write_text(build_session_json(NAVIGATE_STEP, click))
    site.add("<button>Export</button>", "/")
    exit_code, output = await command_runner.replay("a.json", "--base-url", site.url, "--timeout=1", "--no-trace")
    assert exit_code == 1 and "No download finished" in output, output


@pytest.mark.parametrize(
    ("content", "flags", "expected_error"),
    [
        ("{", [], "not JSON"),
        ("[]", [], "not a session file"),
        (build_session_json(NAVIGATE_STEP, version=2), [], "version is 2"),
        (build_session_json(), [], "steps: List should have at least 1"),
        (build_session_json(NAVIGATE_STEP, {"action": "clik"}), [], 'Step 2: "clik" is no action'),
        (build_session_json(NAVIGATE_STEP, {"action": "click"}), [], "Step 2: target: is required"),
        (build_session_json(NAVIGATE_STEP, {"action": "click", "target": "getByRole("}), [], "Step 2: The locator"),
        (
            build_session_json(NAVIGATE_STEP, {"action": "verify_text", "text": "a", "exact": True}),
            [],
            "Step 2: exact: is unknown",
        ),
        (build_session_json(NAVIGATE_STEP, {"action": "emulate", "viewport": [0, 5]}), [], "Step 2: The width"),
        (
            build_session_json(NAVIGATE_STEP, {"action": "click_at", "x": 1, "y": 1, "count": 11}),
            [],
            "Step 2: `count` must be between",
        ),
        (build_session_json(NAVIGATE_STEP, {"action": "reload", "tab": "t7"}), [], "No earlier step opens"),
        (
            build_session_json(NAVIGATE_STEP, {"action": "type", "target": "input", "secret": "UNSET_KEY"}),
            [],
            "needs UNSET_KEY",
        ),
        (
            build_session_json(NAVIGATE_STEP, {"action": "upload", "paths": ["absent.csv"]}),
            [],
            "needs the file absent.csv",
        ),
        (build_session_json(NAVIGATE_STEP, setup={}), [], "needs a base URL"),
        (build_session_json(NAVIGATE_STEP, setup={"base_ur1": ""}), [], "setup.base_ur1"),
        (build_session_json(NAVIGATE_STEP), ["--base-url=localhost"], "must start with http"),
        (build_session_json(NAVIGATE_STEP), ["--shard=4/3"], "--shard must be K/N"),
        (build_session_json(NAVIGATE_STEP), ["--executable-path=absent"], "not an executable"),
    ],
    ids=range(18),
)
def test_invalid_session_or_flag_exits_with_2(tmp_path, content, flags, expected_error):
    (tmp_path / "a.json").write_text(content)
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "a.json"), *flags])
    assert result.exit_code == 2 and expected_error in result.output, result.output


def test_pydantic_is_imported_lazily():
    check = "import sys, cdp_engine.cli.snapshot; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_version_1_session_round_trips():
    """The file is as release 0.1.0 wrote it, with each of its actions and keys. Do not modify it."""
    path = Path(__file__).with_name("sessions") / "version-1.json"
    stored, round_tripped = json.loads(path.read_bytes()), json.loads(dump_script(load_script(path)))
    assert round_tripped | {"version": 1} == stored


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_session_loads_from_any_supported_encoding(tmp_path, encoding):
    path = tmp_path / "a b.json"
    path.write_text(
        build_session_json(
            {"action": "navigate", "url": ["/?żółw=", {"secret": "KEY"}]}, {"action": "hover", "target": "a"}
        )
    )
    script = load_script(path)
    assert get_pieces(script.steps[0].action.url) == ("/?żółw=", Secret("KEY"))
    path.write_text(dump_script(script), encoding=encoding, newline="\r\n")
    assert load_script(path) == script


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("plain <secret>HOME</secret>", ("plain <secret>HOME</secret>",)),
        ("a b&c-9,a b&c-9", (Secret("KEY"), ",", Secret("KEY"))),
        ("/?k=a%20b%26c-9&x=1", ("/?k=", Secret("KEY_ENCODED"), "&x=1")),
        ("<secret>HOME</secret> a b&c-9", ("<secret>HOME</secret> ", Secret("KEY"))),
        (
            "http://ann:pw@127.0.0.1/?sig=123",
            ("http://ann:", Secret("PASSWORD"), "@127.0.0.1/?sig=", Secret("SIG_SECRET")),
        ),
    ],
)
def test_secrets_in_text_become_named_references(text, pieces):
    assert get_pieces(conceal_text(text, Redactor({"KEY": "a b&c-9"}, ["sig"]))) == pieces


async def test_recording_is_replayed_from_python(browser, tab, site):
    recording = Recording()
    recording.add(tab, (await tab.navigate(site.add("<p>12 orders", "/"))).steps)
    recording.add(tab, (await tab.verify_text("12 orders")).steps)
    replay = Replay(recording.script("Shows all orders"), timeouts=Timeouts(action=1))
    assert not (await replay.run(browser)).failure
    site.add("<p>112 orders", "/")
    assert 'The nearest is "112 orders"' in (await replay.run(browser)).failure


@pytest.mark.parametrize(
    ("url_suffix", "expected_url"), [("", "/"), ("/a", "/a"), ("?a=1", "/?a=1"), ("#top", "/#top")]
)
async def test_urls_of_the_first_origin_are_relative_to_base_url(tab, site, url_suffix, expected_url):
    recording = Recording()
    recording.add(tab, (await tab.navigate(site.url + url_suffix)).steps)
    script = recording.script("Opens")
    assert (script.setup.base_url, script.steps[0].action.url) == (site.url, expected_url)


async def test_directory_upload_is_replayed(browser, tab, site, tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/a.txt").write_text("a")
    url = site.add("<input type=file webkitdirectory onchange='this.after(files[0].webkitRelativePath)'>")
    recording = Recording()
    recording.add(tab, (await tab.navigate(url)).steps)
    recording.add(tab, (await tab.click("input")).steps)
    recording.add(tab, (await tab.upload([tmp_path / "photos"])).steps)
    recording.add(tab, (await tab.wait_for("photos/a.txt")).steps)
    assert not (await Replay(recording.script("Uploads"), traces=False).run(browser)).failure
