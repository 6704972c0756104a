"""Actions on custom controls: code editors, comboboxes, switches and menus."""

import pytest

from cdp_engine import ActionError, Field
from tests.support.agent import find_ref
from tests.support.widgets import CODE_EDITOR, COMBOBOXES


async def test_code_editor_lines_appear_once_and_in_order(load_html):
    snapshot = await load_html(CODE_EDITOR)
    assert snapshot.startswith('- textbox "Code" [text=onscreen] [ref=')
    assert snapshot.splitlines()[0].endswith(r": old words\nmore old")
    assert snapshot.count("old words") == 1


@pytest.mark.parametrize("text", ["if x:\n    go()\n\nend()", "\n".join(map(str, range(50))), "(", ""])
async def test_type_replaces_code_editor_text_exactly(tab, load_html, text):
    outcome = await tab.type(find_ref(await load_html(CODE_EDITOR), "Code"), text)
    assert ((await tab.evaluate("code")).value, outcome.notes) == (text, [])


async def test_code_editor_that_rejects_input_raises(tab, load_html):
    editor = find_ref(await load_html(CODE_EDITOR + "<script>keys.onpaste = () => false</script>"), "Code")
    with pytest.raises(ActionError, match="did not keep"):
        await tab.type(editor, "old")


async def test_code_editor_can_be_clicked_and_appended_to(tab, load_html):
    editor = find_ref(await load_html(CODE_EDITOR), "Code")
    await tab.click(editor)
    await tab.type(editor, "er", slowly=True)
    assert (await tab.evaluate("code")).value == "old words\nmore older"


async def test_fill_form_selects_from_combobox_popups(tab, load_html):
    snapshot = await load_html(COMBOBOXES)
    await tab.fill_form(
        [
            Field(find_ref(snapshot, '"City'), "combobox", "Rome"),
            Field(find_ref(snapshot, '"Size'), "combobox", "Large"),
        ]
    )
    assert (await tab.evaluate("log")).value == ["Rome", "Large"]


@pytest.mark.parametrize(("tag", "expected_tags"), [("Blue", ["Red", "Blue"]), ("Red", ["Red"])])
async def test_select_never_deselects_an_option(tab, load_html, tag, expected_tags):
    await tab.select(find_ref(await load_html(COMBOBOXES), '"Tags'), [tag])
    assert (await tab.evaluate("[...tags]")).value == expected_tags


async def test_missing_option_is_not_selected(tab, load_html):
    snapshot = await load_html(COMBOBOXES)
    with pytest.raises(ActionError, match='It offers: "Small", "Large", "Larger"'):
        await tab.select(find_ref(snapshot, '"Size'), ["Larg"])
    outcome = await tab.fill_form([Field(find_ref(snapshot, '"City'), "combobox", "Rom")])
    assert "only typed" in outcome.notes[0]
    assert (await tab.evaluate("log")).value == []


async def test_switch_that_cancels_click_uses_aria_checked(tab, load_html):
    toggle = "ariaChecked = ariaChecked != 'true'; return false"
    switch = find_ref(
        await load_html(f'<input type=checkbox role=switch aria-label=Fast aria-checked=false onclick="{toggle}">'),
        "Fast",
    )
    for checked in (True, True, False):
        await tab.set_checked(switch, checked)
        assert ("[checked]" in await tab.snapshot()) == checked


async def test_stale_aria_checked_is_ignored(tab, load_html):
    await tab.set_checked(find_ref(await load_html("<input type=checkbox aria-label=Fast aria-checked=false>"), "Fast"))
    assert "[checked]" in await tab.snapshot()


async def test_option_without_a_role_is_selected(tab, load_html):
    snapshot = await load_html("""<div role=combobox aria-label=Size aria-controls=l onclick="popup.hidden = false">
        Choose</div>
        <div id=popup hidden><div id=l role=listbox style="height:0;overflow:hidden"><div role=option>Small</div></div>
        <div style="cursor:pointer" onclick="log.push(1)">Small</div><div style="cursor:pointer" onclick="log.push(2)">
        Large</div></div>""")
    for size in ("Small", "Large"):
        await tab.select(find_ref(snapshot, '"Size'), [size])
        await tab.evaluate("popup.hidden = true")
    assert (await tab.evaluate("log")).value == [1, 2]


async def test_hidden_input_of_a_custom_select_is_omitted(load_html):
    assert "textbox" not in await load_html(
        "<div role=combobox>Red</div><input aria-hidden=true style='opacity:0' value=r>"
    )


async def test_list_items_with_a_delegated_listener_have_refs(tab, load_html):
    snapshot = await load_html("<ul onpointerdown='log.push(event.target.innerText)'><li>One<li>Two</ul>")
    await tab.click(find_ref(snapshot, "Two"))
    assert (await tab.evaluate("log")).value == ["Two"]


async def test_settling_waits_for_animation_in_a_shadow_root(tab, load_html):
    await load_html("""<button onclick="close_()">Close</button><div id=host>Menu</div><script>
        const panel = host.attachShadow({ mode: 'open' }).appendChild(document.createElement('div'));
        panel.innerHTML = '<slot></slot>';
        function close_() {
          panel.className = 'closing';
          panel.animate({ opacity: 0 }, 300).onfinish = () => panel.hidden = true;
        }</script>""")
    await tab.click("button")
    assert (await tab.report(refresh=False)).text == "- <removed> text: Menu"
