"""The `playwright` snapshot format. The tests of `compare` check it against playwright-mcp."""

import pytest

pytestmark = pytest.mark.anyio


async def test_wrappers_cells_and_urls_are_shown(load_playwright_lines):
    assert await load_playwright_lines(
        """<form><label>Port <input placeholder=Oslo value=Bergen required></label>
        <button style="cursor:pointer" aria-expanded=false>Go</button></form>
        <ol><li><a href=/tides>Tides</a><li><a href=#map><img alt=Map src=x></a></ol>
        <p>A <em>calm</em><br>sea<br>today</p><table><tr><th>Ship<tr><td>Petrel</table>"""
    ) == [
        "- generic [ref]:",
        "  - generic [ref]:",
        "    - generic [ref]:",
        "      - text: Port",
        '      - textbox "Port" [required] [ref]:',
        "        - /placeholder: Oslo",
        "        - text: Bergen",
        '    - button "Go" [ref] [cursor=pointer]',
        "  - list [ref]:",
        "    - listitem [ref]:",
        '      - link "Tides" [ref] [cursor=pointer]:',
        "        - /url: /tides",
        "    - listitem [ref]:",
        "      - link [ref] [cursor=pointer]:",
        "        - /url: #map",
        '        - img "Map" [ref]',
        "  - paragraph [ref]:",
        "    - text: A",
        "    - emphasis [ref]: calm",
        "    - text: sea today",
        "  - table [ref]:",
        "    - rowgroup [ref]:",
        "      - row [ref]:",
        '        - columnheader "Ship" [ref]',
        "      - row [ref]:",
        '        - cell "Petrel" [ref]',
    ]


async def test_masking_and_dom_metadata_match_the_compact_format(load_playwright_lines):
    assert await load_playwright_lines(
        """<input type=password aria-label=Code value=abc><p hidden>Hold</p>
        <label><input type=checkbox hidden checked>Cabin</label><div style="cursor:pointer">Sail</div>"""
    ) == [
        "- generic [ref]:",
        '  - textbox "Code" [ref]: ••••••••',
        '  - checkbox "Cabin" [checked] [ref]',
        "  - generic [ref] [cursor=pointer]: Sail",
    ]
