"""Clicks and hovers: actionability, hit targets and mouse events."""

import asyncio

import pytest

from cdp_engine import ActionError, ElementNotFound, InvalidInput
from tests.support.agent import find_ref
from tests.support.site import Site

BUTTON = "<button id=go onclick=\"log.push('go')\">Go</button>"
LOG_MISS = "onclick=\"log.push('wrong')\""
SPACER = "<div style='height:3000px'></div>"

ACTIONABLE_CASES = {
    "below the fold": SPACER + BUTTON,
    "far to the right": f"<div style='margin-left:5000px'>{BUTTON}</div>",
    "in nested scrollers": f"""<div style="height:200px;overflow:auto;scroll-behavior:smooth">{SPACER}
        <div style="width:200px;overflow:auto"><div style="margin-left:900px">{BUTTON}</div></div></div>""",
    "between fixed bars": f"""<div style="position:fixed;inset:0 0 35% 0;z-index:1" {LOG_MISS}></div>
        <div style="position:fixed;inset:85% 0 0 0;z-index:1" {LOG_MISS}></div>{SPACER}{BUTTON}{SPACER}""",
    "beside a sticky column": f"""<div style="width:400px;overflow:auto;display:flex">
        <div style="position:sticky;left:0;flex:0 0 300px" {LOG_MISS}></div>
        <div style="flex:0 0 900px"></div>{BUTTON}<div style="flex:0 0 900px"></div></div>""",
    "with its center covered": f"""<style>#go{{width:300px;height:90px}}</style>{BUTTON}
        <div style="position:absolute;left:40px;top:0;width:230px;height:200px" {LOG_MISS}></div>""",
    "with only a strip showing": f"""<style>#go{{position:fixed;left:0;top:0;width:400px;height:100px}}</style>{BUTTON}
        <div style="position:fixed;left:0;top:0;width:140px;height:100px" {LOG_MISS}></div>
        <div style="position:fixed;left:170px;top:0;width:300px;height:100px" {LOG_MISS}></div>""",
    "taller than its scroller": f"""<style>#go{{height:5000px}}</style>
        <div style="margin-top:200px;height:50px;overflow:auto" onclick="event.target == go || log.push('wrong')">
        {BUTTON}
        </div>""",
    "under an overlay without pointer events": BUTTON
    + "<div style='position:fixed;inset:0;pointer-events:none'></div>",
    "under an overlay that is removed": f"""{BUTTON}<div style="position:fixed;inset:0" {LOG_MISS}
        onpointermove="remove()" id=overlay></div><script>setTimeout(() => overlay.remove(), 900)</script>""",
    "rotated": f"<style>#go{{margin:200px;width:300px;rotate:45deg}}</style>{BUTTON}",
    "zoomed": f"<style>html{{zoom:1.75}}</style>{SPACER}{BUTTON}",
    "transparent until hovered": f"<style>#go:not(:hover){{opacity:0}}</style>{BUTTON}",
    "infinitely animated": "<style>#go{animation:p .4s infinite}@keyframes p{to{scale:1.1}}</style>" + BUTTON,
    "wrapped over lines": """<p style="width:20ch;font:16px/60px monospace">0123456789 0123456
        <a href=# onclick="log.push('go')">Go on</a> 0123456789012345</p>""",
    "without a box of its own": """<a href=# style="display:contents" onclick="log.push('go')"><b>Go</b></a>""",
    "around a float": """<a href=# onclick="log.push('go')"><b style="float:right">Go</b></a>""",
    "around another control": f"""<div role=button aria-label=Go onclick="log.push('go')" style="padding:30px">
        <button style="width:100%" {LOG_MISS}>Delete</button></div>""",
    "in an image map": """<img usemap=#m width=300 height=100 alt=Map
        src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m>
        <area href=# alt=Go shape=circle coords=250,30,12 onclick="log.push('go')"></map>""",
    "an SVG stroke": """<svg width=300 height=300><circle role=button aria-label=Go cx=150 cy=150 r=100
        fill=none stroke=red stroke-width=12 onclick="log.push('go')"/></svg>""",
    "in a closed shadow root": f"<div><template shadowrootmode=closed>{BUTTON}</template></div>",
    "filled by a slot": """<div><template shadowrootmode=closed><button onclick="log.push('go')"><slot></slot></button>
        </template><b>Go</b></div>""",
    "labelled by slotted text": """<div><template shadowrootmode=open><button onclick="log.push('go')"
        style="padding:0;border:0"><slot></slot></button></template>Go</div>""",
    "in a popover": f"<div popover=manual id=p>{BUTTON}</div><script>p.showPopover()</script>",
    "empty, and stretched over its card": """<style>a::after{content:'';position:absolute;inset:0}</style>
        <div style="position:relative;height:90px">Card<a href=# aria-label=Go onclick="log.push('go')"></a></div>""",
    "whose pointerdown propagation is stopped": BUTTON
    + "<script>addEventListener('pointerdown', e => e.stopPropagation(), 1)</script>",
    "whose icon is swapped on hover": """<button onclick="log.push('go')" onmouseenter="innerHTML='<b>Go</b>'">
        <i>Go</i></button>""",
    "re-rendered on hover": f"<div onmouseenter='innerHTML += \"\"'>{BUTTON}</div>",
    "pushed aside on hover": f"<div onmouseenter='style.paddingTop=\"90px\"'>{BUTTON}</div>",
    "pushed down on scroll": f"""<div id=top_></div>{SPACER}{BUTTON}{SPACER}<style>*{{overflow-anchor:none}}
        </style><script>onscroll = () => top_.style.height = '200px'</script>""",
    "disabled temporarily on hover": f"""<div onmouseenter="go.disabled = true;
        setTimeout(() => go.disabled = false, 300)">{BUTTON}</div>""",
}


@pytest.mark.parametrize("html", ACTIONABLE_CASES.values(), ids=ACTIONABLE_CASES)
async def test_click_hits_its_target_once(tab, load_html, html):
    await tab.click(find_ref(await load_html(html), '"Go'))
    assert (await tab.evaluate("log")).value == ["go"]


NOT_ACTIONABLE_CASES = {
    "covered": (
        f"{BUTTON}<div id=overlay style='position:fixed;inset:0' {LOG_MISS}></div>",
        "covered by div#overlay",
    ),
    "covered on hover": (
        f"<p onmouseover='overlay.hidden=false'>{BUTTON}</p><div id=overlay hidden "
        f"style='position:fixed;inset:0' {LOG_MISS}></div>",
        "overlay",
    ),
    "covered by a frame on hover": (
        f"""<p onmouseover='overlay.hidden=false'>{BUTTON}</p><iframe id=overlay hidden style='position:fixed;inset:0'
        srcdoc="<script>onclick = () => parent.log.push('wrong')</script>"></iframe>""",
        "overlay",
    ),
    "aria-disabled": (f"<div role=toolbar aria-disabled=true>{BUTTON}</div>", "disabled"),
    "without pointer events": (
        f"<div {LOG_MISS}><style>#go{{pointer-events:none}}</style>{BUTTON}</div>",
        "pointer",
    ),
    "fixed outside the viewport": (f"<div style='position:fixed;left:-500px'>{BUTTON}</div>", "outside the viewport"),
}


@pytest.mark.parametrize(("html", "expected_error"), NOT_ACTIONABLE_CASES.values(), ids=NOT_ACTIONABLE_CASES)
async def test_click_on_non_actionable_element_raises_and_hits_nothing(tab, load_html, html, expected_error):
    target = find_ref(await load_html(html), '"Go')
    with pytest.raises(ActionError, match=expected_error):
        await tab.click(target)
    assert (await tab.evaluate("log")).value == []


@pytest.mark.parametrize("url_attribute", ["url", "other_url"], ids=["same site", "other site"])
async def test_cross_origin_frame_shown_on_hover_gets_no_pointerdown(tab, load_html, url_attribute):
    with Site() as other_site:
        other_site.add("<script>onpointerdown = () => parent.postMessage('wrong', '*')</script>", "/overlay")
        snapshot = await load_html(f"""<script>onmessage = event => log.push(event.data)</script>
            <p onmouseover='overlay.hidden=false'>{BUTTON}</p>
            <iframe id=overlay hidden style='position:fixed;inset:0'
            src={getattr(other_site, url_attribute)}/overlay></iframe>""")
        with pytest.raises(ActionError, match="overlay"):
            await tab.click(find_ref(snapshot, '"Go'))
        assert (await tab.evaluate("[log, getComputedStyle(overlay).pointerEvents]")).value == [[], "auto"]


async def test_fields_that_shadow_form_properties_do_not_break_actions(tab, load_html):
    collect_property_names = (
        "for (const name in document.createElement('form')) if (/^(?!on)[a-z]+$/.test(name)) log.push(name)"
    )
    names = [*(await tab.evaluate(f"log = []; {collect_property_names}; log")).value, "parentElement", "assignedSlot"]
    fields = "".join(f"<input name={name} aria-label={name}>" for name in names)
    snapshot = await load_html(f'<form onsubmit="return false" aria-label=Order>{fields}<p>Hello</p>{BUTTON}</form>')
    await tab.type(find_ref(snapshot, '"matches"'), "x")
    await tab.evaluate("document.querySelector('p').after('Added')")
    await tab.click(find_ref(snapshot, '"Go'))
    assert "Added" in await tab.snapshot()
    assert (await tab.evaluate("log")).value == ["go"]


@pytest.mark.parametrize(
    "on_blur", ["box.style.marginTop = '80px'", "box.innerHTML += ''"], ids=["moved", "re-rendered"]
)
async def test_click_raises_if_target_changes_between_down_and_up(tab, load_html, on_blur):
    snapshot = await load_html(f'<input id=q onblur="{on_blur}"><div id=box>{BUTTON}</div><script>q.focus()</script>')
    with pytest.raises(ActionError, match="no click"):
        await tab.click(find_ref(snapshot, '"Go'))
    assert (await tab.evaluate("log")).value == []


async def test_option_may_be_removed_on_mousedown(tab, load_html):
    await load_html(
        """<ul role=listbox><li role=option onmousedown="log.push('pear'); parentNode.remove()">Pear</ul>"""
    )
    await tab.click("li")
    assert (await tab.evaluate("log")).value == ["pear"]


async def test_replacement_row_is_not_clicked(tab, load_html):
    snapshot = await load_html("""<ul id=list onmouseenter="draw('Bea')"></ul><script>
        draw = name => list.innerHTML = `<li>${name} <button onclick="log.push('${name}')">Delete</button>`
        draw('Al')</script>""")
    with pytest.raises(ElementNotFound):
        await tab.click(find_ref(snapshot, "Delete"))
    assert (await tab.evaluate("log")).value == []


async def test_double_click_survives_rerender_by_first_click(tab, load_html):
    snapshot = await load_html("""<div onclick="event.detail == 1 && (innerHTML += '')" ondblclick="log.push('opened')">
        <button>notes.txt</button></div>""")
    await tab.click(find_ref(snapshot, "notes"), double=True)
    assert (await tab.evaluate("log")).value == ["opened"]


async def test_double_click_raises_if_second_click_is_intercepted(tab, load_html):
    snapshot = await load_html(f"""<button onclick="overlay.hidden = false">Go</button>
        <div id=overlay hidden style="position:fixed;inset:0" {LOG_MISS}></div>""")
    with pytest.raises(ActionError, match="overlay"):
        await tab.click(find_ref(snapshot, "Go"), double=True)
    assert (await tab.evaluate("log")).value == []


async def test_click_dispatches_trusted_mouse_events_in_order(tab, load_html):
    await load_html("""
        <button>Go</button><script>for (const type of ['mousemove', 'pointerdown', 'mousedown', 'focusin',
        'pointerup', 'mouseup', 'click']) addEventListener(type, e => e.isTrusted && log.push(type))</script>""")
    await tab.click("button")
    events = " ".join((await tab.evaluate("new Set(log)")).value)
    assert events == "mousemove pointerdown mousedown focusin pointerup mouseup click"


async def test_click_applies_button_and_modifiers(tab, load_html):
    await load_html("<button onmousedown='log.push([event.button, event.altKey, event.shiftKey])'>Go</button>")
    await tab.click("button", button="middle", modifiers=["Alt", "Shift"])
    await tab.click("button", button="right")
    with pytest.raises(InvalidInput, match="modifier"):
        await tab.click("button", modifiers=["a"])
    assert (await tab.evaluate("log")).value == [[1, True, True], [2, False, False]]


async def test_ref_is_invalid_after_navigation(tab, load_html):
    target = find_ref(await load_html("<button onclick='location.reload()'>Again</button>"), "Again")
    await tab.click(target)
    assert find_ref(await tab.snapshot(), "Again") != target
    with pytest.raises(ElementNotFound, match=f"Ref {target} not found"):
        await tab.click(target)


async def test_cancelled_click_is_not_dispatched_and_does_not_block(tab, load_html):
    await load_html(BUTTON + "<script>go.disabled = true</script>")
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(tab.click("#go", modifiers=["Shift"]), 0.2)
    await tab.evaluate("go.disabled = false")
    await tab.click("#go")
    assert (await tab.evaluate("log")).value == ["go"]


async def test_hover_menu_stays_open_for_click(tab, load_html):
    await load_html(f"""
        <nav onmouseenter="setTimeout(() => menu.hidden = false, 150)" onmouseleave="menu.hidden = true">
        <span>Account</span><div id=menu hidden>{BUTTON}</div></nav>""")
    await tab.hover("span")
    await tab.click(find_ref((await tab.report()).text, "Go"))
    assert (await tab.evaluate("log")).value == ["go"]


async def test_disabled_button_can_be_hovered(tab, load_html):
    await load_html("<style>button:not(:hover)+p{display:none}</style><button disabled>Pay</button><p>Add a card first")
    await tab.hover("button")
    assert "Add a card first" in (await tab.report()).text


async def test_coordinates_are_relative_to_and_bounded_by_viewport(tab, load_html):
    await load_html(SPACER + "<script>onclick = e => log.push([e.pageX, e.pageY, e.detail])</script>")
    await tab.wheel(0, 500)
    await tab.click_at(10, 20, count=2)
    await tab.click_at(30, 40, hold=0.01)
    await tab.move_mouse(50, 60)
    await tab.mouse_down()
    await tab.mouse_up()
    with pytest.raises(InvalidInput, match="outside"):
        await tab.click_at(10, 9000)
    assert (await tab.evaluate("log")).value == [[10, 520, 1], [10, 520, 2], [30, 540, 1], [50, 560, 1]]


async def test_click_at_is_not_blocked_by_earlier_hit_target_interceptor(tab, load_html):
    await load_html(BUTTON + "<script>onclick = e => log.push(e.target.localName)</script>")
    await tab.click("#go")
    await tab.click_at(400, 400)
    assert (await tab.evaluate("log")).value == ["go", "button", "html"]
