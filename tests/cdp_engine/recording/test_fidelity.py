"""A recording keeps the semantics of the session, in every export format and after serialization."""

import json
import shutil
from pathlib import Path

import pytest

from cdp_engine import ContextOptions, Recording, code_of, dump_script, export_test, load_script
from cdp_engine.input.keyboard_layout import KEYS
from tests.support.agent import start_agent
from tests.support.widgets import CODE_EDITOR

pytestmark = pytest.mark.timeout(300)

SESSIONS_DIRECTORY = Path(__file__).with_name("sessions")


@pytest.mark.parametrize(
    ("method", "target", "expected"),
    [
        ("wait_for", "getByRole('button', { name: 'Pay', disabled: true })", "disabled: true"),
        ("wait_for", "#status", "locator('#status')"),
        ("click", "input:checked", "locator('input:checked')"),
        ("click", ".ready >> text=Done", "locator('.ready').getByText('Done')"),
        ("hover", "getByRole('checkbox', { checked: true })", "checked: true"),
        ("click", "#status", "getByTestId('status')"),
    ],
)
async def test_step_keeps_the_conditions_of_its_target(tab, load_html, method, target, expected):
    await load_html(
        "<button disabled>Pay</button><input type=checkbox checked aria-label=Wrap>"
        "<div class=ready><p id=status data-testid=status>Done</div>"
    )
    outcome = await getattr(tab, method)(target=target)
    assert expected in code_of(outcome.steps, "typescript", tab.page.redact)[0]


async def test_wait_keeps_a_target_that_was_removed_with_its_text(tab, load_html):
    await load_html("<p>Loading is optional</p><p role=status id=s>Loading</p>")
    await tab.evaluate("setInterval(() => document.getElementById('s')?.remove(), 1500)")
    [step] = (await tab.wait_for(text_gone="Loading", target="#s")).steps
    assert str(step.action.target) == "locator('#s')"


async def test_ambiguous_element_is_scoped_by_its_region(tab, load_html):
    await load_html("<button>Edit</button><section aria-label=Sent><button id=two>Edit</button></section>")
    expected = "getByRole('region', { name: 'Sent' }).getByRole('button', { name: 'Edit' })"
    assert str(await tab.locator("#two")) == expected


async def test_loaded_session_exports_the_same_code_as_the_live_one(tab, site, tmp_path):
    page = f"{CODE_EDITOR}<select><option value=s>Small</select><p>12 orders in all</p><a href=?next>Next</a>"
    recording = Recording()
    for run_action in (
        lambda: tab.navigate(site.add(page)),
        lambda: tab.type("getByRole('textbox', { name: 'Code' })", "a\nb"),
        lambda: tab.verify_value("select", "Small"),
        lambda: tab.click("a"),
        lambda: tab.verify_text("12 orders"),
        lambda: tab.verify_element("link", "Next"),
    ):
        recording.add(tab, (await run_action()).steps)
    script, path = recording.script("Saved"), tmp_path / "saved.json"
    path.write_text(dump_script(script))
    for language in ("python", "typescript"):
        assert export_test(load_script(path), language) == export_test(script, language)

    path.write_text(dump_script(script).replace('"text": "12 orders"', '"text": "13 orders"'))
    edited = export_test(load_script(path), "python")
    assert "13" in edited and "12" not in edited.partition("def ")[2]


async def test_session_from_release_0_2_0_replays_and_exports(site, exported_test, subtests, tmp_path):
    """Release 0.2.0 wrote the file from this page. Do not modify either."""
    path = Path(shutil.copy(SESSIONS_DIRECTORY / "release-0.2.0.json", tmp_path / "flow.json"))
    script = load_script(path)
    assert json.loads(dump_script(script)) == json.loads(path.read_bytes())
    path.write_text(path.read_text().replace("http://127.0.0.1:8000", site.url))
    (tmp_path / "test_flow.py").write_text(export_test(script, "python"))
    (tmp_path / "flow.spec.ts").write_text(export_test(script, "typescript"))
    page, environment = (
        (SESSIONS_DIRECTORY / "release-0.2.0.html").read_text(),
        {"BASE_URL": site.url, "PASSWORD": "tulip-77"},
    )
    for name in exported_test.filenames:
        with subtests.test(name):
            site.add(page, "/")
            await exported_test.assert_passes(name, **environment)
            site.add(page.replace("<option>Large", "<option selected>Large"), "/")
            await exported_test.assert_fails(name, **environment)


async def test_permissions_are_recorded_and_omitted_settings_are_listed(site, exported_test, subtests, tmp_path):
    (tmp_path / "init.js").write_text("window.ready = true")
    url = site.add(
        "<script>navigator.permissions.query({name: 'geolocation'}).then(it => out.append(it.state))</script><p id=out>"
    )
    flags = (
        "--grant-permissions=geolocation",
        "--ignore-https-errors",
        "--init-script=init.js",
        "--blocked-origins=a.test",
    )
    async with start_agent(tmp_path, "--headless", "--isolated", "--caps=testing", *flags) as agent:
        await agent.call_tool("navigate", url=url)
        await agent.call_tool("verify_text_visible", text="granted")
        exported = await exported_test.export(agent, "Granted")
    assert "init scripts, origin rules" in agent.replies[-1]
    assert exported.count("ignore_https_errors") == 2 and "ignoreHTTPSErrors: true" in exported
    for name in exported_test.filenames:
        with subtests.test(name):
            await exported_test.assert_passes(name)


async def test_every_key_is_exported_in_a_form_that_playwright_accepts(
    browser, site, exported_test, subtests, tmp_path
):
    keys = [name for name in KEYS if len(name) > 1 and not name.startswith(("Key", "Digit"))]
    keys += ["é", "Control+F13", "ControlOrMeta+é", "ctrl+a", "+", " "]
    context = await browser.new_context(ContextOptions(downloads_dir=tmp_path))
    tab, recording = await context.new_tab(), Recording()
    url = site.add("<script>onkeydown = event => { log.push(event.ctrlKey + event.key); return false }</script>")
    recording.add(tab, (await tab.navigate(url)).steps)
    for key in keys:
        recording.add(tab, (await tab.press_key(key)).steps)
    source = "() => document.body.append(log.filter(key => /é|F13|F24|Stop/.test(key)).join(' '))"
    recording.add(tab, (await tab.evaluate(source)).steps)
    recording.add(tab, (await tab.verify_text("falseMediaStop falseF13 falseF24 falseé trueF13 trueé")).steps)
    await context.close()
    for name, language in (("test_flow.py", "python"), ("flow.spec.ts", "typescript")):
        with subtests.test(name):
            (tmp_path / name).write_text(export_test(recording.script("Keys"), language), encoding="utf-8")
            await exported_test.assert_passes(name)


async def test_export_overwrites_only_an_earlier_export(agent, site, tmp_path):
    handwritten = "import { test, expect } from '@playwright/test';\n// Mine.\n"
    (tmp_path / "mine.spec.ts").write_text(handwritten)
    await agent.call_tool("navigate", url=site.add("<p>Hello"))
    assert "mine.spec.ts" in await agent.call_failing_tool("export_test", filename="mine.spec.ts")
    assert (tmp_path / "mine.spec.ts").read_text() == handwritten
    for name in ("a.json", "a.py", "a.ts"):
        await agent.call_tool("export_test", filename=name, name="First")
        shutil.copy(tmp_path / name, tmp_path / f"copy-{name}")
        await agent.call_tool("export_test", filename=f"copy-{name}", name="Second")
        assert "second" in (tmp_path / f"copy-{name}").read_text().lower()
