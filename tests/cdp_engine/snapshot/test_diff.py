"""A report lists every change, and page text does not affect which lines it has."""

from collections import Counter

import pytest

from cdp_engine.snapshot.diff import diff_trees
from cdp_engine.snapshot.refs import RefMap
from cdp_engine.snapshot.renderer import NodeRenderer
from tests.cdp_engine.page.accessibility.differential import BASE_PAGE, CHANGES_SCRIPT
from tests.cdp_engine.snapshot.mutations import CHANGE_COUNT, apply_change

pytestmark = pytest.mark.anyio

CASES = {
    "selected option": ("<select id=a><option>Small<option>Medium</select>", "a.value = 'Medium'", "Medium"),
    "option with the same label": (
        "<select id=a><optgroup label=Men><option>Small</optgroup><optgroup label=Women><option>Small</select>",
        "a.selectedIndex = 1",
        'option "Small" [selected]',
    ),
    "sort order": ("<table><tr><th id=a>Total<tr><td>1</table>", "a.ariaSort = 'descending'", "[sort=descending]"),
    "readonly": ("<input id=a aria-label=Port>", "a.readOnly = true", "[readonly]"),
    "busy": ("<main id=a>Boats</main>", "a.ariaBusy = true", "[busy]"),
    "value of a combobox that contains its options": (
        "<input id=a role=combobox aria-expanded=true aria-owns=b aria-label=Port><p role=option id=b>Oslo</p>",
        "a.value = 'Bergen'",
        "Bergen",
    ),
    "two equal lines replaced by one": (
        "<main id=a><button>Go</button><button>Go</button></main>",
        "a.innerHTML = '<button>Go</button>'",
        '<removed> button "Go"',
    ),
}


@pytest.mark.parametrize(("html", "script", "expected"), CASES.values(), ids=CASES)
async def test_change_is_reported(format_tab, site, html, script, expected):
    await format_tab.navigate(site.add(html))
    await format_tab.snapshot()
    await format_tab.evaluate(script)
    report = await format_tab.report()
    assert report.kind == "changes"
    assert expected in report.text


async def test_page_text_does_not_suppress_the_focus_line(tab, load_html):
    await load_html("<p id=state>Idle</p><input id=port aria-label=Port>")
    await tab.evaluate("state.textContent = 'Ann [active]'; port.focus()")
    assert '- <focused> textbox "Port"' in (await tab.report()).text


async def test_focus_in_an_added_subtree_is_reported_once(tab, load_html):
    await load_html("<main id=box>Boats</main>")
    await tab.evaluate("box.innerHTML += '<nav><input id=port aria-label=Port></nav>'; port.focus()")
    assert (await tab.report()).text.count("[active]") == 1


@pytest.mark.parametrize("name", ["Result", "Result: new"])
async def test_removed_message_is_not_repeated_as_an_event(tab, load_html, name):
    await load_html("<main id=box>Boats</main>")
    await tab.evaluate(f"box.insertAdjacentHTML('afterend', '<p id=toast role=alert aria-label=\"{name}\">Saved</p>')")
    tab.page.change_tracker.mark_reported(await tab.page.refresh_tree())
    tab.page.tree.main.transient_messages = ["Saved"]
    await tab.evaluate("toast.remove()")
    report = await tab.report()
    assert "<removed>" in report.text
    assert report.events == []


def get_reported_nodes(change):
    """A select's value implies the states of its options."""
    node = change.path[-1]
    return [node] if change.kind == "changed" and not (node.role == "combobox" and node.text) else node.walk()


async def test_diff_covers_every_node_that_differs(format_tab, site):
    await format_tab.navigate(site.add(f"{BASE_PAGE}<script>{CHANGES_SCRIPT.replace('SEED', '1')}</script>"))
    renderer, new = NodeRenderer(RefMap()), await format_tab.page.refresh_tree()
    for _ in range(CHANGE_COUNT):
        old, new = new, await apply_change(format_tab.page)
        changes = diff_trees(old, new)
        covered = Counter(
            renderer.render_without_ref(node).replace(" [active]", "")
            for change in changes
            if change.kind != "removed"
            for node in get_reported_nodes(change)
        )
        before, after = (
            Counter(renderer.render_without_ref(node).replace(" [active]", "") for node in root.walk())
            for root in (old, new)
        )
        assert not after - before - covered
        assert changes or before == after
