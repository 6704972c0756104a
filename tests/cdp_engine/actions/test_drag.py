"""Native and pointer-event drags, and drops of external data."""

import pytest

from cdp_engine import ActionError

CARD = """<div id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'card')"
    ondragend="log.push(event.dataTransfer.dropEffect == 'none' ? 'cancelled' : 'ended')">Card</div>"""
ZONE = """<div id=zone style="height:80px" ondragover="return false" ondrop="const data = event.dataTransfer;
    const [file] = data.files; log.push(file ? file.name + file.size : data.getData('text')); return false">
    Zone</div>"""
SPACER = "<div style='height:3000px'></div>"


@pytest.mark.parametrize("html", [CARD + ZONE, CARD + SPACER + ZONE, ZONE + SPACER + CARD], ids=["near", "down", "up"])
async def test_native_drag_transfers_its_data(tab, load_html, html):
    await load_html(html)
    await tab.drag("#card", "#zone")
    assert (await tab.evaluate("log")).value == ["card", "ended"]


@pytest.mark.parametrize(
    "zone",
    [
        "<p id=zone>Zone</p>",
        """<p id=zone ondragover="event.dataTransfer.dropEffect = 'none'; return false">Zone</p>""",
        f"<p id=zone style='position:fixed;top:99px'>Zone</p><div style='position:fixed;inset:90px 0'>{ZONE}</div>",
    ],
    ids=["no listener", "dropEffect none", "covered"],
)
async def test_rejected_drop_raises(tab, load_html, zone):
    await load_html(CARD + zone.replace("<div id=zone", "<div"))
    with pytest.raises(ActionError):
        await tab.drag("#card", "#zone")
    assert "card" not in (await tab.evaluate("log")).value


@pytest.mark.parametrize("gap", ["<br>", SPACER], ids=["near", "far"])
async def test_drag_implemented_with_pointer_events(tab, load_html, gap):
    await load_html(f"""<div id=card style="width:90px;user-select:none">Card</div>{gap}<p id=zone>Zone</p><script>
        let moves = 0;
        card.onpointerdown = down => {{
            card.setPointerCapture(down.pointerId);
            card.onpointermove = e => {{
                moves += e.buttons;
                card.style.translate = `${{e.pageX - down.pageX}}px ${{e.pageY - down.pageY}}px`;
            }};
        }};
        card.onpointerup = e => log.push(moves >= 5, document.elementsFromPoint(e.x, e.y).includes(zone))</script>""")
    await tab.drag("#card", "#zone")
    assert (await tab.evaluate("log")).value == [True, True]


async def test_native_drag_by_coordinates_and_by_mouse_steps(tab, load_html):
    await load_html(CARD + ZONE)
    await tab.drag_between((20, 15), (200, 70))
    await tab.move_mouse(20, 15)
    await tab.mouse_down()
    await tab.move_mouse(200, 70)
    await tab.mouse_up()
    assert (await tab.evaluate("log")).value == ["card", "ended"] * 2


async def test_drop_transfers_external_files_and_data(tab, load_html, text_file):
    await load_html(SPACER + ZONE + "<p>Elsewhere</p>")
    await tab.drop("#zone", [text_file])
    await tab.drop("#zone", data={"text/plain": "words"})
    with pytest.raises(ActionError, match="does not accept"):
        await tab.drop("p", [text_file])
    assert (await tab.evaluate("log")).value == ["a nöte.txt5", "words"]
