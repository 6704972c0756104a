"""Every interactive element has a working ref, including those that the accessibility tree omits."""

import pytest

from tests.support.agent import find_ref

pytestmark = pytest.mark.anyio

ONCLICK = 'onclick="log.push(1)"'
CLICKABLE_ELEMENTS = {
    "a pointer cursor": (
        """<p>Mail</p><div style="cursor:pointer">Sail</div>
        <script>onclick = event => event.target.textContent == 'Sail' && log.push(1)</script>""",
        r"generic .*: Sail",
    ),
    "a listener alone": (
        "<p>To <i id=i>Sail</i> now</p><script>i.addEventListener('click', () => log.push(1))</script>",
        r"generic .*: Sail",
    ),
    "a hidden input's label": (f"<label><input type=checkbox hidden {ONCLICK}>Sail</label>", 'checkbox "Sail"'),
    "aria-hidden but visible": (
        f"<section aria-hidden=true><button {ONCLICK}>Sail</button></section>",
        'button "Sail"',
    ),
    "a closed shadow root": (
        "<p id=p></p><script>p.attachShadow({mode: 'closed'})"
        f".innerHTML = '<button {ONCLICK}>Sail</button>'</script>",
        'button "Sail"',
    ),
    "a frame": ("<iframe srcdoc='<button onclick=parent.log.push(1)>Sail</button>'></iframe>", 'button "Sail"'),
    "content skipped by content-visibility": (
        f'<p style="height:400vh"></p><div style="content-visibility:auto"><button {ONCLICK}>Sail</button></div>',
        'button "Sail"',
    ),
    "a summary": (f"<details><summary {ONCLICK}>Sail</summary></details>", 'generic "Sail"'),
}


@pytest.mark.parametrize(("html", "pattern"), CLICKABLE_ELEMENTS.values(), ids=CLICKABLE_ELEMENTS)
async def test_element_has_a_clickable_ref(tab, load_html, html, pattern):
    await tab.click(find_ref(await load_html(html), pattern))
    assert (await tab.evaluate("log")).value == [1]


async def test_a_hidden_checkbox_shows_its_state(tab, load_lines, read_cached_lines):
    assert await load_lines("<label><input type=checkbox hidden>Cabin</label>") == ['- checkbox "Cabin" [ref]']
    await tab.click("label")
    assert await read_cached_lines() == ['- checkbox "Cabin" [checked] [ref]']


async def test_options_of_an_open_base_select_have_refs(tab, load_lines, read_cached_lines):
    closed = await load_lines(
        "<style>select, ::picker(select) { appearance: base-select }</style><select><option>Lower<option>Upper</select>"
    )
    assert '  - option "Upper"' in closed
    await tab.click("select")
    assert '  - option "Upper" [ref]' in await read_cached_lines()
    await tab.click(find_ref(await tab.snapshot(), 'option "Upper"'))
    assert '  - option "Upper" [selected]' in await read_cached_lines()


async def test_cross_site_frames_are_nested_under_their_elements(site, load_lines):
    inner = site.add("<button>Pay</button>")
    middle = site.add(f"<h2>Card</h2><iframe src={inner}></iframe>").replace(site.url, site.other_url)
    assert await load_lines(f"<iframe title=Checkout src={middle}></iframe><p>After</p>") == [
        '- iframe "Checkout" [ref]:',
        '  - heading "Card" [level=2] [ref]',
        "  - iframe [ref]:",
        '    - button "Pay" [ref]',
        "- text: After",
    ]


async def test_visible_aria_hidden_text_is_shown_except_icons(tab, load_lines, read_cached_lines):
    assert await load_lines(
        """<main><div aria-hidden=true><p id=offer>Half <b>price</b> on Tuesdays</p><p hidden>Not this one</p>
        <div class=material-icons>directions_boat</div><a href=#b><div>Book it now</div></a></div></main>"""
    ) == ["- main [ref]:", "  - text: Half price on Tuesdays", '  - link "Book it now" [ref]']
    await tab.evaluate("offer.textContent = 'Sold out'")
    assert "  - text: Sold out" in await read_cached_lines()
    assert await tab.markdown() == "Sold out\n\n[Book it now]"


async def test_aria_hidden_content_keeps_document_order(tab, load_lines, read_cached_lines):
    def build_hidden(text):
        return f"<p aria-hidden=true>{text}</p>"

    assert await load_lines(
        f"""<main>{build_hidden("Today's boats")}<h2>Ferry</h2>{build_hidden("Sold out")}{build_hidden("Try tomorrow")}
        <h2 id=last>Yacht</h2><span><span>From</span><i></i> <a aria-hidden=true href=#p>Pier 4</a></span>
        at noon</main>"""
    ) == [
        "- main [ref]:",
        "  - text: Today's boats",
        '  - heading "Ferry" [level=2] [ref]',
        "  - text: Sold out",
        "  - text: Try tomorrow",
        '  - heading "Yacht" [level=2] [ref]',
        "  - text: From",
        '  - link "Pier 4" [ref]',
        "  - text: at noon",
    ]
    await tab.evaluate(f"""const [top, soldOut] = document.querySelectorAll('p');
        last.after(soldOut); top.insertAdjacentHTML('beforebegin', '{build_hidden("Welcome aboard")}')""")
    expected_order = ["Welcome aboard", "Today's boats", "Ferry", "Try tomorrow", "Yacht", "Sold out", "at noon"]
    for text in ("".join(await read_cached_lines()), await tab.markdown()):
        assert sorted(expected_order, key=text.index) == expected_order


async def test_content_behind_a_modal_is_omitted(load_lines):
    assert await load_lines(
        """<div><div aria-hidden=true><p>The page behind</p><button>Sail</button></div></div>
        <div role=dialog aria-modal=true aria-label=Leave><button><i aria-hidden=true>done</i> Yes</button></div>"""
    ) == ['- dialog "Leave" [ref]:', '  - button "Yes" [ref]']


async def test_ref_is_stable_across_style_parent_and_label_changes(tab, load_html):
    ref = find_ref(await load_html("<p><button id=b>Moor</button></p><nav id=n></nav>"), "Moor")
    await tab.evaluate("() => { b.style.margin = '2em'; n.append(b); b.textContent = 'Moored' }")
    assert find_ref(await tab.snapshot(), "Moored") == ref


HIDDEN_TEXT = {
    "one word": ("<main><p aria-hidden=true>Overdue</p></main>", "Overdue"),
    "a child of the body": ("<div aria-hidden=true><b>Overdue</b></div>", "Overdue"),
    "inline": ("<p>Status: <span aria-hidden=true>Overdue</span> today</p>", "Status: Overdue today"),
    "a number in a cell": ("<table><tr><th>Ship<th>Due<tr><td>Tern<td><b aria-hidden=true>42</b></table>", "Tern | 42"),
    "a symbol": ("<p>Paid <span aria-hidden=true>✓</span></p>", "Paid ✓"),
}


@pytest.mark.parametrize(("html", "expected"), HIDDEN_TEXT.values(), ids=HIDDEN_TEXT)
async def test_short_aria_hidden_text_is_shown(tab, load_html, html, expected):
    assert expected in await load_html(html)
    assert expected in await tab.markdown()


async def test_aria_hidden_text_in_a_control_is_shown(load_lines):
    assert await load_lines("<button>Inbox <span aria-hidden=true>3</span></button>") == [
        '- button "Inbox" [ref]: Inbox 3'
    ]


async def test_aria_hidden_decorations_and_copies_are_omitted(load_lines):
    assert await load_lines(
        """<p>Home <span aria-hidden=true>/</span> <span aria-hidden=true style="font-family:'Boat Icons'">sail</span>
        <span aria-hidden=true style="opacity:0">Ruler</span></p>
        <h2 aria-label=Hi><span aria-hidden=true>H</span><span aria-hidden=true>i</span></h2>
        <p><span aria-hidden=true>19</span><span style="position:absolute;width:1px;overflow:hidden">19 euros</span>"""
    ) == ["- text: Home", '- heading "Hi" [level=2] [ref]', "- text: 19 euros"]
