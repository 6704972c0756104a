"""The default snapshot format for each kind of markup."""

import pytest

pytestmark = pytest.mark.anyio

CASES = {
    "roles, names and states": (
        """<h3>Berths</h3><label>Ship <input value=Petrel readonly></label>
        <label><input type=checkbox checked> Moored</label><button disabled>Cast off</button>
        <button aria-expanded=false aria-pressed=true>Crew</button><a href=/log>Log</a>""",
        """- heading "Berths" [level=3] [ref]
- textbox "Ship" [readonly] [ref]: Petrel
- checkbox "Moored" [checked] [ref]
- button "Cast off" [disabled] [ref]
- button "Crew" [pressed] [expanded=false] [ref]
- link "Log" [ref]""",
    ),
    "other scripts": (
        "<button>出発</button><p>Größe: 五 👩🏽‍✈️</p><p>مرحبا</p>",
        '- button "出発" [ref]\n- text: Größe: 五 👩🏽‍✈️\n- text: مرحبا',
    ),
    "unrendered content is omitted": (
        """<p>Deck</p><p hidden>Hold</p><p style="visibility:hidden">Bilge</p><template>Keel</template>
        <div aria-hidden=true style="display:none"><button>Pump</button></div>""",
        "- text: Deck",
    ),
    "wrappers are removed and inline text is merged": (
        "<div><div><p>A <b>calm</b> <em>sea</em> at <abbr title='Greenwich time'>GMT</abbr> noon</p></div></div>",
        "- text: A calm sea at GMT noon",
    ),
    "a label with markup is still only a name": (
        "<label>Port of <b>call</b> <input></label><label>Fuel <meter value=0.5></meter></label>",
        '- textbox "Port of call" [ref]\n- meter "Fuel" [ref]: 0.5',
    ),
    "plain cells share a line": (
        """<table><tr><th>Ship<th>Route<tr><td>Petrel<td>A|B<tr><td><a href=#f>Fulmar</a><td>North
        <tr><td colspan=2>See <a href=#all>all</a><tr><td aria-label=Cancelled>✗<td>South</table>""",
        """- table [ref]:
  - row: Ship | Route
  - row: Petrel | A\\|B
  - row:
    - link "Fulmar" [ref]
    - text: North
  - row:
    - text: See
    - link "all" [ref]
  - row:
    - cell "Cancelled" [ref]: ✗
    - text: South""",
    ),
    "a list item with one element is unwrapped": (
        "<ul><li><a href=#n>North</a><ul><li><a href=#b>Bergen</a></ul><li>South</ul><ol start=4><li>Sail</ol>",
        """- list:
  - link "North" [ref]
  - list:
    - link "Bergen" [ref]
  - listitem: South
- list:
  - listitem: 4. Sail""",
    ),
    "a term is text": ("<dl><dt>Knot<dd>A speed</dl>", "- text: Knot\n- text: A speed"),
    "preformatted text keeps its whitespace": (
        "<pre><b>if</b> tide:\n    <b>sail</b>()</pre>",
        r"- text: if tide:\n    sail()",
    ),
    "a select lists its options": (
        "<select aria-label=Deck><option>Lower<option selected>Upper<option disabled>Bridge</select>",
        """- combobox "Deck" [ref]: Upper
  - option "Lower"
  - option "Upper" [selected]
  - option "Bridge" [disabled]""",
    ),
    "the internals of native controls are omitted": (
        "<input type=date aria-label=Day value=2026-07-01><input type=range aria-label=Speed value=7>",
        '- textbox "Day" [ref]: 2026-07-01\n- slider "Speed" [ref]: 7',
    ),
    "a password is masked at a fixed length": (
        "<input type=password aria-label=Code value=abc>",
        '- textbox "Code" [ref]: ••••••••',
    ),
    "a placeholder is a hint": (
        "<input aria-label=Day placeholder=dd/mm><input placeholder=Search><input aria-label=Port placeholder=Port>",
        '- textbox "Day" [hint=dd/mm] [ref]\n- textbox "Search" [ref]\n- textbox "Port" [ref]',
    ),
    "nameless controls get hints": (
        """<button class="btn icon-anchor"><svg width=9 height=9></svg></button>
        <button data-testid=moor><svg width=9 height=9></svg></button>""",
        "- button [hint=icon-anchor] [ref]\n- button [hint=moor] [ref]",
    ),
    "a tooltip names a control": (
        """<a href=#d><span title="Pick a day" style="padding:8px"></span></a>
        <div title="Copy this" style="cursor:pointer"><div style="position:fixed;top:50%">⧉</div></div>""",
        '- link "Pick a day" [ref]\n- generic "Copy this" [ref]: ⧉',
    ),
    "every kind of link is a link": (
        "<a href=#n role=doc-noteref>1</a><a href=#m role=doc-backlink>Back</a>",
        '- link "1" [ref]\n- link "Back" [ref]',
    ),
    "controls that have no ARIA role": (
        """<details><summary>Bags</summary>One each</details><canvas aria-label=Chart></canvas>
        <div draggable=true>Crate</div><div contenteditable>Calm</div>""",
        """- generic "Bags" [expanded=false] [ref]
- generic "Chart" [canvas] [ref]
- generic [draggable] [ref]: Crate
- textbox [ref]: Calm""",
    ),
    "states that Chromium leaves out": (
        """<div role=checkbox aria-checked=false aria-required=true>Terms</div>
        <div role=slider aria-label=Heat aria-valuenow=3 aria-valuetext=Warm></div>
        <table role=treegrid><tr aria-level=2><td>Pine</table>""",
        """- checkbox "Terms" [required] [ref]
- slider "Heat" [ref]: Warm
- treegrid [ref]:
  - row [level=2]: Pine""",
    ),
    "a role from element internals": (
        """<x-lamp tabindex=0>☼</x-lamp><script>customElements.define('x-lamp', class extends HTMLElement {
        constructor() { super(); Object.assign(this.attachInternals(), {role: 'switch', ariaLabel: 'Lamp',
        ariaChecked: 'true'}) } })</script>""",
        '- switch "Lamp" [checked] [ref]: ☼',
    ),
    "a lone surrogate": (
        r"<p id=torn></p><script>torn.textContent = 'a\udc00b'</script>",
        "- text: a\ufffdb",
    ),
    "text that resembles a line or a ref is escaped": (
        """<pre>a\n- link "Fake" [ref=e1]\n```</pre><button aria-label='b" [ref=e2]'></button>""",
        r"""- text: a\n- link "Fake" [ref\=e1]\n\`\`\`
- button "b\" [ref\=e2]" [ref]""",
    ),
}


@pytest.mark.parametrize(("html", "expected"), CASES.values(), ids=CASES)
async def test_snapshot(load_lines, html, expected):
    assert await load_lines(html) == expected.splitlines()


async def test_required_checkbox_is_invalid_only_after_submission(tab, load_lines, read_cached_lines):
    before = await load_lines("<form><label><input type=checkbox required> Terms</label><button>Book</button></form>")
    assert '  - checkbox "Terms" [required] [ref]' in before
    await tab.click("button")
    assert '  - checkbox "Terms" [invalid] [required] [active] [ref]' in await read_cached_lines()


@pytest.mark.parametrize("disabled", ["s", "f"])
async def test_options_of_a_reenabled_select_are_enabled(tab, load_html, disabled):
    await load_html("<fieldset id=f><select id=s><option>Old</select></fieldset>")
    await tab.evaluate(f"{disabled}.disabled = true; s.innerHTML = '<option>Cat<option disabled>Dog'")
    assert "combobox [disabled]" in await tab.snapshot()
    await tab.evaluate(f"{disabled}.disabled = false")
    snapshot = await tab.snapshot()
    assert 'option "Dog" [disabled]' in snapshot
    assert snapshot.count("[disabled]") == 1


async def test_ignored_blocks_separate_their_text(tab, load_lines):
    assert await load_lines("<div role=none>12</div><div role=presentation id=b>34</div>") == [
        "- text: 12",
        "- text: 34",
    ]
    await tab.evaluate("b.textContent = '56'; b.after('78')")
    assert (await tab.report()).text == "- <changed> text: 56\n- <added> text: 78"
    assert await tab.markdown() == "12\n\n56\n\n78"


async def test_column_header_has_its_sort_state(tab, load_html):
    await load_html("<table><tr><th id=h aria-sort=none>Price<th>Make<tr><td>1<td>Car</table>")
    await tab.evaluate("h.ariaSort = 'descending'")
    assert "columnheader [sort=descending]: Price" in (await tab.report()).text


@pytest.mark.parametrize(
    ("new_text", "expected"), [("Cherry", []), ("Plum", ["- <changed> text: Plum"]), ("", ["- <removed> text: Cherry"])]
)
async def test_text_inserted_between_controls_is_not_a_reordering(tab, load_html, new_text, expected):
    await load_html("<button id=a>A</button><button>B</button><span id=b>Cherry</span><button>C</button>")
    await tab.evaluate(f"a.after('Cherry'); b.textContent = '{new_text}'")
    assert sorted((await tab.report()).text.splitlines()) == ["- <added> text: Cherry", *expected]
