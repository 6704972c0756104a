"""Off-screen `content-visibility: auto` content is read, and page scripts cannot observe that."""

import pytest

from cdp_engine.injected import api
from cdp_engine.page.accessibility.document import RefreshMode
from cdp_engine.page.accessibility.skipped_content import SkippedContentFetcher
from tests.cdp_engine.page.accessibility.differential import render_tree
from tests.support.agent import find_ref

STYLE = "<!doctype html><style>.auto { content-visibility: auto; contain-intrinsic-size: auto 50px }</style>"
SPACER = "<div style='height:5000px'></div>"
SECTIONS = "<section class=auto><h2>Chapter</h2><p>Text <a href=#>link</a><p>More<p>End</section>" * 200
OBSERVER_SCRIPT = """<script>
log = [];
const elements = [...document.querySelectorAll('.auto')];
const getState = () => JSON.stringify([scrollY, document.body.scrollHeight, document.getAnimations().length,
  document.adoptedStyleSheets.length, elements.map(element => getComputedStyle(element).contentVisibility)]);
async function startRecording() {
  scrollTo(0, 9000);
  for (const element of elements) new ResizeObserver(() => log.push('resize')).observe(element);
  for (let count = 0; count < 10; count++) await new Promise(requestAnimationFrame);
  log = [];
  const initialState = getState(), { port1, port2 } = new MessageChannel();
  port1.onmessage = () => { if (getState() !== initialState) log.push(getState()); else port2.postMessage(0); };
  port2.postMessage(0);
  new MutationObserver(() => log.push('mutation')).observe(document, { subtree: true, attributes: true });
  for (const type of ['scroll', 'contentvisibilityautostatechange', 'transitionrun']) {
    addEventListener(type, () => log.push(type), true);
  }
}
</script>"""


async def render_tree_text(tab, mode=RefreshMode.COMPLETE):
    return "\n".join(render_tree(await tab.page.refresh_tree(mode)))


async def test_containment_applies_at_a_click(tab, load_html):
    await load_html(
        f"{STYLE}<div class=auto style='margin-top:300px;height:200px'><p id=bar style='position:fixed;top:0;margin:0'>"
        "Bar</div><button onclick='offset = bar.getBoundingClientRect().top'>Measure</button>"
    )
    await tab.click("button")
    assert (await tab.evaluate("offset")).value == 300


async def test_panel_can_still_be_collapsed(tab, load_html):
    await load_html(
        f"{STYLE}<button onclick='p.style.contentVisibility = `hidden`'>Go</button><p id=p class=auto>Panel"
    )
    await tab.click("button")
    assert "Panel" not in await tab.snapshot()


async def test_page_scripts_observe_nothing(tab, load_html):
    content = "<div class=auto style='transition:all 1s'><p>Outer<p>Two<p>Three<div class=auto><p>Inner</div></div>"
    await load_html(f"{STYLE}{SPACER}{content}{SPACER}{OBSERVER_SCRIPT}")
    await tab.evaluate("startRecording()")
    tab.page.tree.main.invalidate_cache()
    tab.page.tree.main.ax_cache.clear()
    assert "Inner" in await tab.snapshot(budget=None)
    await tab.page.tree.main.world.call(api.wait_for_paint())
    assert (await tab.evaluate("[log, document.querySelector('.auto').offsetHeight]")).value == [[], 50]


@pytest.mark.parametrize(
    "content",
    [
        "<div class=auto><p>Harbour</div>",
        "<p class=auto>Harbour</p>",
        "<select class=auto><option>Harbour</select>",
        "<canvas class=auto><p>Harbour</canvas>",
        "<div class=auto><div class=auto><p>Harbour</div></div>",
        "<div class=auto role=presentation>Harbour</div>",
        "<a href=#><div class=auto>Harbour</div></a>",
        "<style>p { content-visibility: auto !important }</style><p>Harbour",
        "<p style='content-visibility: auto !important'>Harbour",
        "<div><template shadowrootmode=open><p style='content-visibility:auto'>Harbour</template></div>",
        "<div class=auto><iframe srcdoc='<p>Harbour'></iframe></div>",
        "<div class=auto><p><button aria-hidden=true>Harbour</button></div>",
    ],
)
async def test_skipped_content_is_read(tab, load_html, content):
    assert "Harbour" in await load_html(STYLE + SPACER + content)
    assert "Harbour" in await render_tree_text(tab)
    assert "Harbour" in await tab.find("harb")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("p.firstChild.data = 'Lighthouse'", "Lighthouse"),
        ("i.value = 'Lighthouse'", "Lighthouse"),
        ("document.body.className = 'night'", "Lighthouse"),
        ("p.ariaDisabled = i.ariaDisabled = 'true'", "[disabled]"),
        ("i.focus({ preventScroll: true })", "[active]"),
        ("f.disabled = true", "[disabled]"),
        ("p.scrollIntoView()", "Harbour"),
    ],
)
async def test_change_in_skipped_content_is_current(tab, load_html, script, expected):
    await load_html(
        f"{STYLE}<style>.night p::after {{ content: 'Lighthouse' }}</style>{SPACER}"
        "<fieldset id=f><div class=auto><p id=p>Harbour</p><input id=i></div></fieldset>"
    )
    await tab.evaluate(script)
    assert expected in await render_tree_text(tab, RefreshMode.QUICK)


async def test_large_page_defers_skipped_content_and_then_keeps_it(tab, site):
    button = "<button onclick='textContent = `Done`'>Go</button>"
    await tab.navigate(site.add(f"{STYLE}<header>{button}</header>{SECTIONS}<p class=auto><a href=#end>Last</a>"))
    first_view = (await tab.report(refresh=False)).text
    assert "not counted" in first_view
    await tab.click(find_ref(first_view, "Go"))
    assert (await tab.report(refresh=False)).text.count("\n") == 0
    pauses = []
    tab.page.session.on("Debugger.paused", pauses.append)
    assert (await render_tree_text(tab)).count("Chapter") == 200
    assert pauses == []
    await tab.click(find_ref(await tab.find("Last"), "Last"))
    assert tab.page.url.endswith("#end")
    assert (await render_tree_text(tab)).count("Chapter") == 200


async def test_cross_site_frame_in_skipped_content_is_read_and_clicked(tab, load_html, build_iframe):
    button = "<button onclick='textContent = `Paid`'>Pay</button>"
    await tab.click(find_ref(await load_html(f"{STYLE}{SPACER}<div class=auto>{build_iframe(button)}</div>"), "Pay"))
    assert "Paid" in await tab.snapshot()


async def test_sibling_frames_with_skipped_content_are_read(tab, load_html, build_iframe):
    html = f"{STYLE}{SPACER}<p class=auto>Harbour"
    await load_html(build_iframe(html, cross_site=False) * 2 + build_iframe(html) * 2)
    assert (await render_tree_text(tab)).count("Harbour") == 4


async def test_navigation_while_the_page_is_paused_completes(tab, load_html, site, monkeypatch):
    await load_html(f"{STYLE}{SPACER}<p id=p class=auto>Harbour")
    fetch, url = SkippedContentFetcher._fetch_revealed, site.add("<h1>Arrived</h1>")

    async def navigate_then_fetch(fetcher, fetch_missing):
        await tab.page.session.send("Page.navigate", {"url": url})
        await fetch(fetcher, fetch_missing)

    monkeypatch.setattr(SkippedContentFetcher, "_fetch_revealed", navigate_then_fetch)
    await tab.page.session.send("Runtime.evaluate", {"expression": "p.append('!')"})
    assert "Arrived" in await render_tree_text(tab)


async def test_debugger_statements_of_the_page_do_not_leave_it_paused(tab, load_html):
    assert "Harbour" in await load_html(f"{STYLE}{SPACER}<p class=auto>Harbour<script>setInterval('debugger')</script>")
    assert (await tab.evaluate("new Promise(resolve => setTimeout(resolve, 0, 1))")).value == 1


async def test_many_skipped_elements_stay_current_through_scrolls_and_changes(tab, load_html):
    await load_html(STYLE + SECTIONS)
    for index in (100, 199, 0):
        await tab.evaluate(f"document.querySelectorAll('section')[{index}].scrollIntoView()")
        await tab.evaluate("document.querySelectorAll('h2').forEach((h, n) => n % 50 || h.append('!'))")
        text = await render_tree_text(tab, RefreshMode.QUICK)
        assert (text.count('heading "Chapter'), text.count('link "link"')) == (200, 200)
    assert text.count("Chapter!!!") == 4


async def test_skipped_content_that_moves_to_a_frame_is_read_there(tab, load_html):
    await load_html(f"{STYLE}<iframe id=f></iframe>{SPACER}<div id=d class=auto><p>Harbour</div>")
    await tab.evaluate("""() => {
        f.contentDocument.body.style.paddingTop = '5000px';
        d.style.contentVisibility = 'auto';
        f.contentDocument.body.append(d);
    }""")
    assert await tab.snapshot() == "- iframe [ref=e1]: Harbour"
