"""Names and text have the DOM's case, whatever `text-transform` applies."""

import pytest

pytestmark = pytest.mark.anyio

STYLE = "<style>.up { text-transform: uppercase } .cap { text-transform: capitalize }</style>"


async def test_text_and_names_have_the_source_case(load_lines):
    assert await load_lines(
        f"""{STYLE}<button class=up>Sign <b>out</b></button><p class=cap>fair winds</p><p>SIGN OUT</p>
        <a href=#x>Big <span class=up>big</span> Straße <span class=up>Straße</span></a>
        <label class=up>Home port <input value=Oslo class=up></label>
        <label class=up><input type=checkbox> Night watch</label>
        <nav aria-labelledby=title><h2 id=title class=up>Routes</h2></nav>
        <button class=up aria-label="SOS">sos</button><input type=submit value=Go class=up>
        <select class=up aria-label=Deck><option>Upper</select>
        <div aria-hidden=true><button class=up>Cast off</button></div>"""
    ) == [
        '- button "Sign out" [ref]',
        "- text: fair winds",
        "- text: SIGN OUT",
        '- link "Big big Straße Straße" [ref]',
        '- textbox "Home port" [ref]: Oslo',
        '- checkbox "Night watch" [ref]',
        '- navigation "Routes" [ref]:',
        '  - heading "Routes" [level=2] [ref]',
        '- button "SOS" [ref]',
        '- button "Go" [ref]',
        '- combobox "Deck" [ref]: Upper',
        '  - option "Upper" [selected]',
        '- button "Cast off" [ref]',
    ]


async def test_case_is_updated_after_dom_and_style_changes(tab, load_lines, read_cached_lines):
    await load_lines(f"{STYLE}<style>#tag {{}}</style><label id=tag for=port>Port</label><hr><input id=port>")
    for change, name in [
        ("tag.className = 'up'", "Port"),
        ("tag.textContent = 'Home port'", "Home port"),
        ("tag.firstChild.data = 'home Port'", "home Port"),
        ("tag.className = ''; tag.firstChild.data = 'HOME PORT'", "HOME PORT"),
        ("document.styleSheets[1].cssRules[0].style.textTransform = 'lowercase'", "HOME PORT"),
    ]:
        await tab.evaluate(f"() => {{ {change} }}")
        assert await read_cached_lines() == [f'- textbox "{name}" [ref]'], change


async def test_markdown_has_the_source_case(tab, load_lines):
    await load_lines(f"{STYLE}<h1 class=up>Tide tables</h1>")
    assert await tab.markdown() == "# Tide tables"
