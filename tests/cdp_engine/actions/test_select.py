"""`Tab.select` on native `<select>` elements."""

import pytest

from cdp_engine import ActionError, InvalidInput

SELECT = """<select id=s onchange="log.push(value)"><option value="">Any<option value=2>1<option value=1>2
    <option value=ny>New&nbsp;York<optgroup label=Closed disabled><option>Rome</optgroup></select>"""


async def test_label_takes_precedence_over_value(tab, load_html):
    await load_html(SELECT)
    for choice in ("1", "Any", "New York", ""):
        await tab.select("#s", [choice])
    assert "New York" in (await tab.select("#s", ["ny"])).notes[0]
    assert (await tab.evaluate("log")).value == ["2", "", "ny", "", "ny"]


@pytest.mark.parametrize(
    ("values", "expected_error"), [(["9"], "Any"), (["Rome"], "disabled"), (["1", "2"], "one"), ([], "one")]
)
async def test_invalid_option_raises_and_changes_nothing(tab, load_html, values, expected_error):
    await load_html(SELECT + "<script>s.value = 'ny'</script>")
    with pytest.raises((ActionError, InvalidInput), match=expected_error):
        await tab.select("#s", values)
    assert (await tab.evaluate("[s.value, log]")).value == ["ny", []]


async def test_multiple_options_replace_the_selection(tab, load_html):
    await load_html("<select id=s multiple><option selected>a<option>b<option>c</select>")
    await tab.select("#s", ["c", "b"])
    assert (await tab.evaluate("[...s.selectedOptions].map(option => option.text)")).value == ["b", "c"]


async def test_options_loaded_on_focus_can_be_selected(tab, load_html):
    await load_html("<select id=s onfocus=\"length > 1 || add(new Option('Oslo'))\"><option>Pick</select>")
    await tab.select("#s", ["Oslo"])
    assert (await tab.evaluate("s.value")).value == "Oslo"


@pytest.mark.parametrize("revert_script", ["selectedIndex = 0", "setTimeout(() => selectedIndex = 0, 400)"])
async def test_reverted_selection_is_reported(tab, load_html, revert_script):
    await load_html(f"<select id=s onchange='{revert_script}'><option>Free<option>Pro</select>")
    assert "Free" in (await tab.select("#s", ["Pro"])).notes[0]
