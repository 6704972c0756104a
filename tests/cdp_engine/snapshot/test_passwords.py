"""A password stays masked after the page reveals it."""

import pytest

from cdp_engine.utils.redaction import MASK

pytestmark = pytest.mark.anyio

PASSWORD = "Tulip 77"
FIELD = f"<input id=field type=password aria-label=Code value='{PASSWORD}'>"
TOGGLE = "field.type = 'text'"
REPLACE = f"box.innerHTML = `<input aria-label=Code value='{PASSWORD}'>`"

REVEALS = {
    "type change": (FIELD, TOGGLE),
    "type attribute removed": (FIELD, "field.removeAttribute('type')"),
    "type change before the first read": (f"{FIELD}<script>{TOGGLE}</script>", ""),
    "disabled field": (FIELD.replace("<input", "<input disabled"), TOGGLE),
    "replaced at the same position": (f"<p id=box>{FIELD}</p>", REPLACE),
    "replaced later under the same name": (
        "<p id=box><input type=password name=code></p>",
        "box.remove();"
        f"setTimeout(() => document.body.insertAdjacentHTML('beforeend', `<input name=code value='{PASSWORD}'>`))",
    ),
    "copy beside the hidden field": (
        f"{FIELD}<input id=copy hidden aria-label=Code>",
        "copy.value = field.value; copy.hidden = false; field.hidden = true",
    ),
    "autocomplete": (f"<input autocomplete='section-a new-password' value='{PASSWORD}'>", ""),
    "text security": (
        f"<input id=field style='-webkit-text-security:disc' value='{PASSWORD}'>",
        "field.style.webkitTextSecurity = 'none'",
    ),
    "shadow root": (
        f"<p id=host></p><script>const root = host.attachShadow({{mode: 'closed'}}); root.innerHTML = `{FIELD}`;"
        "root.firstChild.type = 'text'</script>",
        "",
    ),
    "aria-hidden": (f"<p aria-hidden=true>{FIELD}</p>", TOGGLE),
    "name of a cell and a row": (
        f"<div role=grid><div role=row tabindex=0><div role=gridcell tabindex=0>Key {FIELD}</div></div></div>",
        TOGGLE,
    ),
    "name from aria-labelledby": (f"{FIELD}<button aria-labelledby=field>Copy</button>", TOGGLE),
    "name from a label": (f"<input type=checkbox id=use><label for=use>Use {FIELD}</label>", TOGGLE),
    "name of a heading": (f"<h2 style='text-transform:uppercase'>Key{FIELD}</h2>", TOGGLE),
}


@pytest.mark.parametrize(("html", "script"), REVEALS.values(), ids=REVEALS)
async def test_revealed_password_is_masked(format_tab, site, html, script):
    tab = format_tab
    await tab.navigate(
        site.add(f"{html}<button id=show>Show</button><script>show.onclick = () => {{ {script} }}</script>")
    )
    outputs = [await tab.snapshot()]
    await tab.click("#show")
    outputs += [(await tab.report()).text, await tab.markdown(), await tab.snapshot()]
    assert "tulip" not in "".join(outputs).lower()
    assert MASK in outputs[-1]
    assert await tab.find("Tulip") == "No matches."


async def test_edits_to_a_revealed_password_stay_out_of_derived_names(format_tab, site):
    tab = format_tab
    await tab.navigate(
        site.add(f"<h2>Key {FIELD}</h2><button aria-labelledby=field></button><script>{TOGGLE}</script>")
    )
    await tab.snapshot()
    for value in ("Orchid-1", "Lily-2"):
        await tab.evaluate(f"field.value = '{value}'")
        output = (await tab.report()).text + await tab.snapshot()
        assert f'button "{MASK}"' in output
        assert not any(word in output for word in ("Tulip", "Orchid", "Lily"))


async def test_short_password_does_not_rewrite_other_text(load_lines):
    assert await load_lines(
        "<h2>Latest <input autocomplete=current-password aria-label=Code value=test></h2><p>A test"
    ) == [
        f'- heading "Latest {MASK}" [level=2] [ref]:',
        f'  - textbox "Code" [ref]: {MASK}',
        "- text: A test",
    ]


async def test_field_of_the_next_form_is_not_masked(tab, load_html):
    await load_html("<form id=form><input name=user><input type=password name=code value=abc></form>")
    await tab.evaluate("form.innerHTML = '<input name=first value=Ann><input name=last value=Berg>'")
    assert "Berg" in await tab.snapshot()
