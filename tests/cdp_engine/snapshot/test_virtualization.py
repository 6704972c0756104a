"""Virtualized grids and lists state their size, and list their items in display order."""

import re

import pytest

from cdp_engine.page.accessibility.document import RefreshMode
from cdp_engine.page.accessibility.page_tree import PageTree
from tests.cdp_engine.page.accessibility.differential import render_tree
from tests.cdp_engine.snapshot.mutations import CHANGE_COUNT, apply_change
from tests.support.agent import find_ref

pytestmark = pytest.mark.anyio


def build_row(index, *cells, first_column=1, attributes=""):
    html = "".join(
        f"<span role=gridcell aria-colindex={column}>{cell}</span>" for column, cell in enumerate(cells, first_column)
    )
    return f"<div role=row aria-rowindex={index} {attributes}>{html}</div>"


def build_positioned(tag, text, top):
    return f"<{tag} style='position:absolute;top:0;width:100%;transform:translateY({top}px)'>{text}</{tag.split()[0]}>"


PINNED_GRID = f"""<div role=grid aria-label=Orders aria-rowcount=301 aria-colcount=11>
<div role=rowgroup>{build_row(46, "Bo")}{build_row(45, "Ann")}</div>
<div role=rowgroup>{build_row(45, "9.5", "<button onclick='textContent=`Paid`'>Pay</button>", first_column=3)}
{build_row(46, "18.5", "Due", first_column=3)}</div>
<div role=rowgroup>{build_row(46, "Oslo", first_column=2)}{build_row(45, "Rome", first_column=2)}</div></div>"""

# Recycles ten elements, so that DOM order differs from display order after a scroll.
RECYCLING_LIST = """<div id=list {container} style="height:100px;overflow:auto">
<div id=content style="position:relative;height:20000px"></div></div><script>
content.innerHTML = '<div {item} style="position:absolute;width:100%;height:20px"></div>'.repeat(10);
(list.onscroll = () => {{
  for (let first = Math.floor(list.scrollTop / 20), index = first; index < first + 10; index++) {{
    const row = content.children[index % 10];
    row.style.top = index * 20 + 'px';
    row.textContent = 'Item ' + (index + 1);
    if (row.role) row.ariaPosInSet = index + 1;
  }}
}})()</script>"""

ORDERS = {
    "aria-rowindex": f"<div role=grid>{build_row(3, 'Third')}{build_row(1, 'First')}{build_row(2, 'Second')}</div>",
    "aria-rowindex on cells": "<table role=grid><tr><td aria-rowindex=3>Third<tr><td aria-rowindex=1>First"
    "<tr><td aria-rowindex=2>Second</table>",
    "a full-width row in its own container": f"<div role=treegrid><div role=rowgroup>{build_row(1, 'First')}"
    f"{build_row(3, 'Third')}</div><div role=rowgroup>{build_row(2, 'Second')}</div></div>",
    "indexes that restart in each row group": f"<div role=table><div role=rowgroup>{build_row(1, 'First')}"
    f"{build_row(2, 'Second')}</div><div role=rowgroup>{build_row(1, 'Third')}</div></div>",
    "aria-colindex": "<div role=grid><div role=row><b role=gridcell aria-colindex=7>Third</b>"
    "<b role=gridcell aria-colindex=1>First</b><b role=gridcell aria-colindex=6>Second</b></div></div>",
    "aria-posinset in wrappers": "<div role=feed><div><article aria-posinset=2>Second</article></div>"
    "<div><article aria-posinset=3>Third</article></div><div><article aria-posinset=1>First</article></div></div>",
    "a flat tree with several levels": "<div role=tree><p role=treeitem aria-level=1 aria-posinset=2>First"
    "<p role=treeitem aria-level=2 aria-posinset=1>Second<p role=treeitem aria-level=1 aria-posinset=3>Third</div>",
    "positioned options": "<div role=listbox style='position:relative;height:90px'>"
    + "".join(build_positioned("div role=option", *item) for item in [("Third", 60), ("First", 0), ("Second", 30)])
    + "</div>",
    "positioned presentational wrappers": "<div role=list style='position:relative;height:90px'>"
    + "".join(
        build_positioned("div role=none", f"<div role=listitem>{text}</div>", top)
        for text, top in [("Third", 60), ("First", 0), ("Second", 30)]
    )
    + "</div>",
}

SIZES = {
    "table": ("<table aria-rowcount=90><tr><th>Id<tr><td>1</table>", "rows=2 of 90", "2 of 90 rows"),
    "unknown row count": (
        f"<div role=treegrid aria-rowcount=-1>{build_row(7, 'A')}</div>",
        "rows=1 of unknown (7)",
        "1 of unknown rows",
    ),
    "list": ("<ul><li aria-setsize=40 aria-posinset=5>A</ul>", "items=1 of 40 (5)", "1 of 40 items"),
    "listbox with groups": (
        "<div role=listbox><div role=group><p role=option aria-setsize=40 aria-posinset=1>A</div>"
        "<div role=group><p role=option aria-setsize=40 aria-posinset=2>B</div></div>",
        "items=2 of 40",
        "2 of 40 items",
    ),
    "feed": ("<div role=feed><article aria-setsize=-1>A</article></div>", "items=1 of unknown", "1 of unknown items"),
    "tree": (
        "<div role=tree><p role=treeitem aria-level=1 aria-setsize=3>A<p role=treeitem aria-level=2 aria-setsize=9>B",
        "items=2 of 12+",
        "2 of 12+ items",
    ),
}


@pytest.mark.parametrize("html", ORDERS.values(), ids=ORDERS)
async def test_items_are_in_display_order(format_tab, site, html):
    await format_tab.navigate(site.add(html))
    for text in (await format_tab.snapshot(), await format_tab.markdown()):
        assert re.findall("First|Second|Third", text) == ["First", "Second", "Third"]


@pytest.mark.parametrize(("html", "state", "sentence"), SIZES.values(), ids=SIZES)
async def test_size_is_stated(format_tab, site, html, state, sentence):
    await format_tab.navigate(site.add(html))
    assert f"[rendered-{state}]" in await format_tab.snapshot()
    assert f"{sentence} are rendered" in await format_tab.markdown()
    assert re.search(f"Not searched: unrendered .*{re.escape(sentence)}", await format_tab.find("Zebra"))


async def test_fully_rendered_collections_have_no_size(tab, load_html):
    snapshot = await load_html(
        f"""<div role=grid aria-rowcount=2 aria-colcount=1>{build_row(1, "A")}{build_row(2, "B")}</div>
        <ul><li aria-setsize=2>A<li aria-setsize=2>B</ul>
        <div style="height:100px;overflow:auto">{"<div>Line</div>" * 30}<div style="height:100px"></div></div>"""
    )
    assert "rendered" not in snapshot + await tab.markdown()
    assert await tab.find("Zebra") == "No matches."


async def test_row_split_by_pinned_columns_is_one_row(tab, load_html, read_cached_lines):
    button = find_ref(await load_html(PINNED_GRID), "Pay")
    await tab.click(button)
    assert (await tab.report()).text.splitlines() == [
        "- row: Ann | Rome | 9.5 | Paid",
        f'  - <changed> button "Paid" [active] [ref={button}]',
    ]
    assert await read_cached_lines() == [
        '- grid "Orders" [rendered-rows=2 of 301 (45-46)] [rendered-columns=4 of 11] [ref]:',
        "  - row:",
        "    - text: Ann | Rome | 9.5",
        '    - button "Paid" [active] [ref]',
        "  - row: Bo | Oslo | 18.5 | Due",
    ]
    assert (await tab.markdown()).endswith("| Bo | Oslo | 18.5 | Due |")
    assert await tab.snapshot(button) == f'- button "Paid" [active] [ref={button}]'


async def test_changed_indexes_reorder_cached_rows(tab, load_html, read_cached_lines):
    await load_html(f"<div role=grid><div role=rowgroup>{build_row(1, 'Ann')}{build_row(2, 'Bo')}</div></div>")
    for index, expected in ((3, ["Bo", "Ann"]), (1, ["Ann", "Bo"])):
        await tab.evaluate(f"document.querySelector('[role=row]').ariaRowIndex = {index}")
        assert re.findall("Ann|Bo", (await tab.report()).text) == expected
        assert re.findall("Ann|Bo", "".join(await read_cached_lines())) == expected


@pytest.mark.parametrize(
    ("container", "item", "state"),
    [("role=list", "role=listitem aria-setsize=1000", "10 of 1000 (6-15)"), ("", "", "10 of unknown")],
    ids=["with ARIA", "without ARIA"],
)
async def test_recycling_list_after_a_scroll(tab, load_html, container, item, state):
    await load_html(RECYCLING_LIST.format(container=container, item=item))
    await tab.scroll("down", target="#list", amount=100)
    snapshot = await tab.snapshot()
    assert f"[rendered-items={state}]" in snapshot
    for text in (snapshot, await tab.markdown()):
        assert re.findall(r"Item (\d+)", text) == [str(number) for number in range(6, 16)]
    assert "Not searched: unrendered items" in await tab.find("Item 900")


@pytest.mark.parametrize(("row_count", "label"), [(50, "unrendered"), (49, "removed")])
async def test_row_that_leaves_the_dom_is_removed_only_if_the_count_decreases(tab, load_html, row_count, label):
    await load_html(f"<div id=grid role=grid aria-rowcount=50>{build_row(1, 'Ann')}{build_row(2, 'Bo')}</div>")
    await tab.evaluate(f"grid.firstChild.remove(); grid.ariaRowCount = {row_count}")
    text = (await tab.report()).text
    assert f"<{label}> row: Ann" in text
    assert f"<changed> grid [rendered-rows=1 of {row_count} (2)]" in text


async def test_cells_stay_aligned_when_rows_render_different_columns(tab, load_html, read_cached_lines):
    await load_html(
        f"""<div role=grid aria-colcount=9><div role=row><b role=gridcell aria-colindex=1 aria-colspan=5>Order</b>
        <b role=gridcell aria-colindex=6>Paid</b></div>{build_row(2, "Ann", "Yes", first_column=5)}
        <div role=row><b role=gridcell aria-colindex=1 id=cell>7</b>
        <b role=gridcell aria-colindex=6>No</b></div></div>"""
    )
    assert (await tab.markdown()).splitlines()[2:] == [
        "| Order |  | Paid |",
        "| --- | --- | --- |",
        "| (not rendered) | Ann | Yes |",
        "| 7 | (not rendered) | No |",
    ]
    await tab.evaluate("cell.ariaColIndex = 5")
    assert (await read_cached_lines())[2:] == [
        "  - row: (not rendered) | Ann | Yes",
        "  - row: (not rendered) | 7 | No",
    ]


RANDOM_GRID = """<div role=grid aria-rowcount=99 aria-colcount=9 id=grid></div><script>
let state = 1;
const random = limit => (state = state * 48271 % 2147483647) % limit;
const pick = selector => { const all = grid.querySelectorAll(selector); return all[random(all.length)] };
const buildCell = () =>
  `<b role=gridcell aria-colindex=${1 + random(9)}>${random(2) ? state : '<button>Go</button>'}</b>`;
const addRow = () => pick('[role=rowgroup]').insertAdjacentHTML(
  'beforeend', `<div role=row aria-rowindex=${1 + random(6)}>${buildCell()}${buildCell()}</div>`);
grid.innerHTML = '<div role=rowgroup></div>'.repeat(3);
for (let count = 0; count < 6; count++) addRow();
const change = () => [
  () => { pick('[role=row]').remove(); addRow() },
  () => pick('[role=row]').ariaRowIndex = 1 + random(6),
  () => pick('[role=gridcell]').ariaColIndex = 1 + random(9),
  () => pick('[role=gridcell]').textContent = state,
  () => pick('[role=rowgroup]').prepend(pick('[role=row]')),
  () => pick('[role=row]').style.cssText = random(2) ? `position:absolute;top:${random(4) * 20}px` : '',
][random(6)]()</script>"""


async def test_cached_grid_equals_a_fresh_one(format_tab, site):
    await format_tab.navigate(site.add(RANDOM_GRID))
    page = format_tab.page
    for _ in range(CHANGE_COUNT):
        root = await apply_change(page)
        fresh = PageTree(page.frames, page.tree.options)
        await fresh.refresh(RefreshMode.FULL_FETCH)
        fresh.main.stop_prefetch()
        assert render_tree(root) == render_tree(fresh.root)
        assert all(page.tree.get_path(node.key) for node in root.walk() if node.has_ref)
