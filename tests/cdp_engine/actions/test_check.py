"""`Tab.set_checked` on native and custom checkboxes."""

import pytest

from cdp_engine import ActionError
from tests.support.agent import find_ref

CHECKBOX_CASES = {
    "plain": "<label><input id=c type=checkbox>Agree</label>",
    "hidden": "<label><input id=c type=checkbox hidden>Agree</label>",
    "clipped": "<input id=c type=checkbox style='position:absolute;clip:rect(0 0 0 0)'><label for=c>Agree</label>",
    "off screen": "<input id=c type=checkbox style='position:absolute;left:-9999px'><label for=c>Agree</label>",
    "under a styled span": """<label><input id=c type=checkbox style="position:absolute;z-index:-1">
        <span style="padding:20px"></span>Agree</label>""",
    "beside a link": """<label><input id=c type=checkbox hidden>Agree
        <a href=/terms>to the long terms and conditions of this very fine shop</a></label>""",
    "updated asynchronously": """<div id=c role=switch aria-checked=false
        onclick="setTimeout(() => ariaChecked = this.checked = true, 150)">Agree</div>""",
    "mixed": """<label><input id=c type=checkbox>Agree</label><script>c.indeterminate = true</script>""",
}


@pytest.mark.parametrize("html", CHECKBOX_CASES.values(), ids=CHECKBOX_CASES)
async def test_set_checked_is_idempotent(tab, load_html, html):
    target = find_ref(await load_html(html), '(checkbox|switch) "Agree')
    for _ in range(2):
        await tab.set_checked(target)
        assert (await tab.evaluate("c.checked")).value is True


async def test_indeterminate_checkbox_can_be_unchecked(tab, load_html):
    await load_html("<input id=c type=checkbox><script>c.indeterminate = true</script>")
    await tab.set_checked("#c", False)
    assert (await tab.evaluate("[c.checked, c.indeterminate]")).value == [False, False]


@pytest.mark.parametrize("click_handler", ["return false", "setTimeout(() => checked = false, 400)"])
async def test_reverted_checkbox_raises(tab, load_html, click_handler):
    await load_html(f"<input id=c type=checkbox onclick='{click_handler}'>")
    with pytest.raises(ActionError, match="checked"):
        await tab.set_checked("#c")


async def test_custom_checkbox_state_is_read_from_element_internals(tab, load_html):
    snapshot = await load_html("""<my-box aria-label=Agree style="display:block;height:30px"></my-box><script>
        customElements.define('my-box', class extends HTMLElement {
          internals = Object.assign(this.attachInternals(), { role: 'checkbox', ariaChecked: 'false' });
          connectedCallback() {
            this.onclick = () => log.push(this.internals.ariaChecked = `${this.internals.ariaChecked != 'true'}`);
          }
        })</script>""")
    for checked in (True, True, False):
        await tab.set_checked(find_ref(snapshot, "Agree"), checked)
    assert (await tab.evaluate("log")).value == ["true", "false"]
