"""Changes that Chromium does not report, and changes that are faster than a round trip."""

import re

import pytest

from cdp_engine.page.accessibility.document import RefreshMode
from tests.cdp_engine.page.accessibility.differential import render_tree
from tests.support.waiting import wait_until

PADDING = "<p>Padding <a href=#>link</a></p>" * 400
CUSTOM_FIELD = """<x-field id=a role=textbox tabindex=0 aria-label=A></x-field><script>
customElements.define('x-field', class extends HTMLElement {
  static formAssociated = true; internals = this.attachInternals() })</script>"""
RADIOS = "<input type=radio name=r id=a aria-label=A><input type=radio name=r id=b aria-label=B>"


@pytest.fixture
def render_before_and_after(tab, load_html):
    """Render the cached tree before and after a script, with every node watched and updates no longer throttled."""

    async def render(html, script):
        await load_html(html)
        document = tab.page.tree.main
        await wait_until(lambda: document.ax_cache.is_watched and not document.fetcher.throttle_remaining)
        before = "\n".join(render_tree(await tab.page.refresh_tree()))
        await tab.page.session.send("Runtime.evaluate", {"expression": script})
        return before, "\n".join(render_tree(await tab.page.refresh_tree()))

    return render


@pytest.mark.parametrize("script", ["c.firstChild.nodeValue = 'Drill'", "c.firstChild.replaceData(0, 5, 'Drill')"])
async def test_canvas_fallback_text_is_current(render_before_and_after, script):
    before, after = await render_before_and_after(
        "<canvas><table role=grid><tr><td id=c>Anvil</table></canvas>", script
    )
    assert "Anvil" in before
    assert "Drill" in after
    assert "Anvil" not in after


@pytest.mark.parametrize(
    ("html", "script", "expected_counts"),
    [
        ("<input id=a value=x>", "a.setCustomValidity('No')", (0, 1)),
        ("<input id=a value=x><script>a.setCustomValidity('No')</script>", "a.setCustomValidity('')", (1, 0)),
        ("<input id=a value=x disabled>", "a.setCustomValidity('No')", (0, 1)),
        ("<input id=a type=radio name=r required disabled>", "a.setCustomValidity('No')", (0, 1)),
        ("<select id=a><option>One</select>", "a.setCustomValidity('No')", (0, 1)),
        ("<textarea id=a>x</textarea>", "a.setCustomValidity('No')", (0, 1)),
        (RADIOS, "a.setCustomValidity('No')", (0, 1)),
        (f"{RADIOS}<script>a.required = true</script>", "a.remove()", (1, 0)),
        (f"{RADIOS}<script>a.required = true</script>", "a.name = 'other'", (1, 0)),
        (CUSTOM_FIELD, "a.internals.setValidity({ customError: true }, 'No')", (0, 1)),
    ],
)
async def test_validity_is_current(render_before_and_after, html, script, expected_counts):
    assert tuple(text.count("[invalid]") for text in await render_before_and_after(html, script)) == expected_counts


@pytest.mark.parametrize(
    ("setup", "script", "expected"),
    [
        ("", "a.addEventListener('click', f)", (False, True)),
        ("", "a.onmousedown = f", (False, True)),
        ("a.addEventListener('click', f)", "a.removeEventListener('click', f)", (True, False)),
        ("a.addEventListener('click', f, { once: true })", "a.click()", (True, False)),
        ("a.addEventListener('click', f, { signal: c.signal })", "c.abort()", (True, False)),
    ],
)
async def test_click_listeners_are_current(render_before_and_after, setup, script, expected):
    html = f"<p id=a>Open</p><script>f = () => {{}}; c = new AbortController(); {setup}</script>"
    texts = await render_before_and_after(html, script)
    assert tuple(bool(re.search(r"paragraph.*<\d+>", text)) for text in texts) == expected


@pytest.mark.parametrize("padding", ["", PADDING], ids=["small", "large"])
@pytest.mark.parametrize(
    "tick",
    [
        "for (const cell of cells) cell.textContent = '$' + ++n",
        "for (const cell of cells) cell.innerHTML = `<p><a href=#><em>$${++n}</em></a></p>`",
        "t.innerHTML = `<tr><td>ACME<td>$${++n}`.repeat(50)",
    ],
    ids=["text", "elements", "table"],
)
async def test_content_that_is_replaced_every_frame_is_read(tab, load_html, padding, tick):
    await load_html(
        f"<table id=t>{'<tr><td>ACME<td class=p>$1' * 50}</table>{padding}<script>n = 0;"
        f"cells = document.querySelectorAll('.p'); timer = setInterval(() => {{ {tick} }}, 4)</script>"
    )
    ax_cache = tab.page.tree.main.ax_cache

    def get_prices():
        return [int(node.name[1:]) for node in ax_cache.nodes.values() if node.role == "text" and node.name[:1] == "$"]

    for mode in (RefreshMode.COMPLETE, RefreshMode.QUICK, RefreshMode.THOROUGH, RefreshMode.COMPLETE):
        root = await tab.page.refresh_tree(mode)
        assert len(get_prices()) == 50
        assert not any(node.role == "unread" for node in root.walk())
    last_price = (await tab.evaluate("(clearInterval(timer), n)")).value
    await tab.page.refresh_tree()
    assert max(get_prices()) == last_price


async def test_change_in_a_frame_without_scripts_is_current(render_before_and_after):
    html = "<iframe sandbox=allow-same-origin srcdoc='<a href=/old>Link</a>'></iframe>"
    before, after = await render_before_and_after(html, "frames[0].document.links[0].href = '/new'")
    assert "/old" in before
    assert "/new" in after


async def test_default_label_of_details_equals_a_fresh_read(render_before_and_after):
    _, after = await render_before_and_after(
        "<details id=d><p>Text</p></details>", "d.style.textTransform = 'uppercase'"
    )
    assert '"DETAILS"' in after


async def test_label_text_that_a_reflow_exposes_is_current(tab, render_before_and_after):
    await render_before_and_after(
        "<label id=l for=c>Free delivery</label><input type=checkbox id=c>", "l.ariaLabel = 'Shipping'"
    )
    await tab.evaluate("document.body.style.width = '20px'")
    assert "Free delivery" in "\n".join(render_tree(await tab.page.refresh_tree()))


async def test_name_from_a_label_that_was_empty_is_current(render_before_and_after):
    html = "<span id=l inert>Archive</span><button aria-labelledby=l></button>"
    before, after = await render_before_and_after(html, "l.style.visibility = 'hidden'")
    assert "Archive" not in before
    assert 'button "Archive"' in after


async def test_canvas_fallback_text_in_a_wrapper_without_a_node_is_current(render_before_and_after):
    before, after = await render_before_and_after(
        "<canvas><p id=p>Steel <b style='display:contents'>Anvil</b></canvas>", "p.lastChild.firstChild.data = ''"
    )
    assert "Anvil" in before
    assert "Anvil" not in after


@pytest.mark.parametrize("shadow_html", ["<slot></slot>", "<div style=cursor:pointer><slot></slot></div>"])
async def test_metadata_of_slotted_content_is_current(render_before_and_after, shadow_html):
    before, after = await render_before_and_after(
        f"""<div id=host><table id=d role=grid><tr><td>Harbour</table></div>
        <script>host.attachShadow({{ mode: 'open' }}).innerHTML = '{shadow_html}'</script>""",
        "d.ariaRowCount = 50",
    )
    assert "of 50" not in before
    assert "rendered-rows=1 of 50" in after


async def test_generated_content_of_a_reattached_element_is_current(render_before_and_after):
    before, after = await render_before_and_after(
        """<style>.a { content: 'Ignored' } .a::before { content: 'Generated' }</style>
        <button>First</button><div id=d><i>Light</i></div><script>
        d.attachShadow({ mode: 'closed' }).innerHTML = '<canvas tabindex=0>Fallback</canvas><slot></slot>'</script>""",
        "d.className = 'a'",
    )
    assert "Generated" not in before
    assert "Generated" in after
