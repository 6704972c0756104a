import pytest

pytestmark = pytest.mark.anyio

CASES = {
    "headings and inline text": (
        "<h2>Tides</h2><p>A <strong>high</strong> <em>spring</em> <code>tide</code>, <a href=/moon>why</a>.</p><hr>",
        "## Tides\n\nA **high** *spring* `tide`, [why](/moon).\n\n---",
    ),
    "lists": (
        "<ul><li>North<ul><li>Bergen</ul><li>South</ul><ol><li>Board<li>Sail</ol>",
        "- North\n  - Bergen\n- South\n\n1. Board\n2. Sail",
    ),
    "a table": (
        "<table><caption>Ships</caption><tr><th>Name<th>Route<tr><td>Petrel<td>A|B</table>",
        "Ships\n\n| Name | Route |\n| --- | --- |\n| Petrel | A\\|B |",
    ),
    "code and quotes": (
        "<pre>if tide:\n    sail()</pre><blockquote><p>Red sky</p><p>at night</p></blockquote>",
        "```\nif tide:\n    sail()\n```\n\n> Red sky\n> \n> at night",
    ),
    "images and fields": (
        "<p><img alt=Quay src=x></p><p><input aria-label=Port value=Oslo></p><input type=password value=a title=Code>",
        "![Quay]\n\n[Port: Oslo]\n\n[Code: ••••••••]",
    ),
    "frames, but nothing hidden": ("<p hidden>Hold</p><iframe srcdoc='<h1>Deck</h1>'></iframe><p>End", "# Deck\n\nEnd"),
}


@pytest.mark.parametrize(("html", "expected"), CASES.values(), ids=CASES)
async def test_page_is_converted(tab, load_html, html, expected):
    await load_html(html)
    assert await tab.markdown() == expected


async def test_target_limits_the_conversion(tab, load_html):
    await load_html("<p>Before</p><article><h1>Log</h1><p>Calm</p></article>")
    assert await tab.markdown("article") == "# Log\n\nCalm"
