"""The `verify_*` actions, and the Playwright assertions that they generate."""

import pytest

from cdp_engine import CheckFailed, ContextOptions, InvalidInput, Timeouts
from cdp_engine.recording.codegen import code_of

PAGE = """<h1>50 results</h1><p>Invalid, 3.5 kg, 1,200 items</p><p>Saved <span hidden>not</span></p><p hidden>Secret</p>
<p>Hello<br>World</p><p>Two
  lines</p><button aria-label=Close>x</button><button hidden>Gone</button><ul><li>Pear</ul><p>Plum</p><p>Plum</p>
<input id=name value=Ann><input id=pass type=password value=tulip-77><input id=box type=checkbox>
<select><option value=s>Small<option>Large</select><div id=dial role=slider aria-valuenow=7>7</div>
<iframe title=Inner srcdoc="<p>Framed</p>"></iframe>"""


@pytest.fixture
async def tab(browser, site):
    context = await browser.new_context(ContextOptions(timeouts=Timeouts(action=1)))
    new_tab = await context.new_tab()
    await new_tab.navigate(site.add(PAGE))
    yield new_tab
    await context.close()


def generate_code(tab, outcome):
    return "\n".join(code_of(outcome.steps, "typescript", tab.page.redact))


async def test_verify_text_matches_visible_whole_words(tab):
    for text in ("0 results", "valid", "5 kg", "200 items", "3", "Saved not", "Secret", "Close", "tulip-77"):
        assert "is not visible" in (await tab.verify_text(text, not_yet=True)).notes[0]
    with pytest.raises(CheckFailed, match='nearest is "50 results"'):
        await tab.verify_text("0 results")
    with pytest.raises(CheckFailed, match="passes already"):
        await tab.verify_text("50 results", not_yet=True)
    with pytest.raises(InvalidInput):
        await tab.verify_text(" ")


async def test_generated_assertion_is_the_strictest_that_passes(tab):
    for text, locator in {
        "50 results": "getByText('50 results', { exact: true })",
        "3.5 kg": r"getByText(/(?<![\d.,])3\.5 kg(?![a-z])/i)",
        "Hello": "getByText(/Hello/i)",
        "two lines": r"getByText(/(?<![a-z])two\s*lines(?![a-z])/i)",
        "Plum": "getByText('Plum', { exact: true }).filter({ visible: true }).first()",
        "Framed": "getByTitle('Inner').contentFrame().getByText('Framed', { exact: true })",
    }.items():
        assert generate_code(tab, await tab.verify_text(text)) == f"await expect(page.{locator}).toBeVisible();"


async def test_verify_text_retries_until_it_passes(tab):
    await tab.evaluate("void setTimeout(() => dial.textContent = 'Arrived', 600)")  # Settling does not await it.
    assert (await tab.verify_text("Arrived")).notes == ['Found "Arrived".']


async def test_verify_element_matches_role_and_whole_words(tab):
    assert 'heading "50 results"' in (await tab.verify_element("heading", "results")).notes[0]
    for role, name in (("heading", "0 results"), ("button", "Gone"), ("link", "Close")):
        assert "is visible" in (await tab.verify_element(role, name, not_yet=True)).notes[0]


async def test_verify_list_requires_each_item_inside_the_list(tab):
    emitted = []
    with (
        tab.listen_for_steps(lambda _, steps: emitted.extend(steps)),
        pytest.raises(CheckFailed, match='"Plum" is not visible in ul'),
    ):
        await tab.verify_list("ul", ["Pear", "Plum"])
    assert not emitted
    with pytest.raises(InvalidInput, match="could not fail"):
        await tab.verify_list("ul", [])


async def test_verify_value_supports_each_control_type(tab):
    for target, value, expected_suffix in (
        ("#name", "Ann", ".toHaveValue('Ann');"),
        ("#box", "false", ".toBeChecked({ checked: false });"),
        ("select", "Small", ".locator('option:checked')).toHaveText('Small');"),
        ("select", "s", ".toHaveValue('s');"),
        ("#dial", "7", ".toHaveAttribute('aria-valuenow', '7');"),
        ("#pass", "tulip-77", ".toHaveValue(process.env['PASSWORD']!);"),
    ):
        assert generate_code(tab, await tab.verify_value(target, value)).endswith(expected_suffix)
    with pytest.raises(CheckFailed, match='holds "Ann", not "An"'):
        await tab.verify_value("#name", "An")
    with pytest.raises(CheckFailed, match=r"^#pass holds another value\.$"):
        await tab.verify_value("#pass", "guess")
