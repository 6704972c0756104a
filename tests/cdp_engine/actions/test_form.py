"""`Tab.fill_form`: field order, failures and value verification."""

import pytest

from cdp_engine import ActionError, Field


@pytest.mark.parametrize(
    "html",
    ["<select id=f><option>a<option>b</select>", "<input id=f type=date>"],
    ids=["select", "date"],
)
async def test_value_is_not_set_behind_a_modal(tab, load_html, html):
    await load_html(f"<p oninput='log.push(1)'>{html}</p><dialog id=d>Wait</dialog><script>d.showModal()</script>")
    with pytest.raises(ActionError, match="Wait"):
        await (tab.select("#f", ["b"]) if "select" in html else tab.type("#f", "2026-07-01"))
    assert (await tab.evaluate("log")).value == []


async def test_form_waits_for_options_loaded_by_an_earlier_field(tab, load_html):
    await load_html("""
        <form id=form><select id=land name=land onchange="fetch('/?delay=150&body=Lyon').then(r => r.text())
        .then(name => town.add(new Option(name)))"><option>-<option>France</select>
        <select id=town name=town><option>-</select><input id=who name=who><input id=fast name=fast type=radio>""")
    values = [("#land", "combobox", "France"), ("#town", "combobox", "Lyon"), ("#who", "textbox", "Al")]
    await tab.fill_form([Field(*value) for value in [*values, ("#fast", "radio", "true")]])
    form_data = await tab.evaluate("`${new URLSearchParams(new FormData(form))}`")
    assert form_data.value == "land=France&town=Lyon&who=Al&fast=on"


async def test_form_stops_at_first_failure_and_reports_its_index(tab, load_html):
    await load_html("<input id=a><input id=b readonly><input id=c>")
    with pytest.raises(ActionError, match="Field 2 of 3"):
        await tab.fill_form([Field(f"#{name}", "textbox", "x") for name in "abc"])
    assert (await tab.evaluate("[a.value, b.value, c.value]")).value == ["x", "", ""]


async def test_aria_slider_raises_and_suggests_keys(tab, load_html):
    await load_html("<div id=s role=slider tabindex=0 aria-valuenow=1>o</div>")
    with pytest.raises(ActionError, match="press keys"):
        await tab.fill_form([Field("#s", "slider", "5")])


async def test_every_field_value_is_verified(tab, load_html):
    await load_html(
        """<input id=a oninput="value = value.toUpperCase() + '!'"><input id=b>
        <input id=c oninput="b.value = 'reset'; setTimeout(() => value = 'later', 50)">"""
    )
    notes = (await tab.fill_form([Field(f"#{name}", "textbox", "text") for name in "abc"])).notes
    assert sorted(notes) == [
        '#a changed the text, and now holds "TEXT!".',
        'The page then changed #b to "reset".',
        'The page then changed #c to "later".',
    ]
