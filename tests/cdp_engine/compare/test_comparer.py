import re
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.comparison import compare_admin
from cdp_engine import DeadlineExceeded
from cdp_engine.compare.comparer import capture_snapshots, open_comparer
from cdp_engine.compare.ref_survival import RefSurvival
from cdp_engine.compare.report import render_html_report
from cdp_engine.compare.results import Failure, Metrics
from cdp_engine.page.evaluation import evaluate
from tests.support.django_admin import start_admin

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))

# Playwright sees through a modal dialog and not into a closed shadow root, and the rest are deliberate differences.
DIFFERING_HTML = """<button>Behind</button><dialog id=box><button>Same</button><a href=#>a<wbr>b</a>
<div contenteditable>Draft</div><div role=slider tabindex=0 aria-label=Heat aria-valuenow=3>.</div>
<details open><summary>Open</summary></details><p id=host></p></dialog>
<script>host.attachShadow({mode: 'closed'}).innerHTML = '<button>Inside</button>'; box.showModal()</script>"""


@pytest.fixture(scope="module")
async def comparer():
    async with open_comparer() as opened:
        yield opened


async def test_each_kind_of_difference_is_reported(comparer, site):
    result = await comparer.compare(site.add(DIFFERING_HTML), survival=False)
    assert {(pair.theirs or pair.ours).name: pair.differences for pair in result.differing} == {
        "Behind": ("only Playwright",),
        "ab": ("name",),
        "": ("role", "value"),
        "Heat": ("value",),
        "Open": ("states",),
        "Inside": ("only ours",),
    }
    metrics = Metrics.from_comparisons([result])
    assert (metrics.operable, metrics.agreeing["ref"], metrics.agreeing["role_and_name"]) == (6, 5, 3)
    assert "Behind" in [passage.text for passage in result.lost_text]


async def test_refs_are_matched_to_the_node_that_playwright_itself_resolves(comparer, site):
    def create_buttons(id_prefix):
        return f"<button id={id_prefix}1>Twin</button><button id={id_prefix}2>Twin</button>"

    cross_site_url = site.add(create_buttons("far")).replace(site.url, site.other_url)
    frames = f"<iframe srcdoc='{create_buttons('near')}'></iframe><iframe src={cross_site_url}></iframe>"
    url = site.add(create_buttons("top") + frames)
    async with comparer.open_shared_tab() as (tab, playwright_page):
        await tab.navigate(url)
        ours, theirs = await capture_snapshots(tab, playwright_page)
        ids = []
        for key, entry in theirs.entries.items():
            if entry.role == "button":
                ids.append(await playwright_page.locator(f"aria-ref={entry.ref}").get_attribute("id"))
                assert (
                    await evaluate(tab.page, "node => node.id", (tab.page.tree.get_document(key[0]), key[1])) == ids[-1]
                )
                assert key in ours.entries
    assert ids == ["top1", "top2", "near1", "near2", "far1", "far2"]


async def test_survival_is_counted_for_each_side(comparer, site):
    result = await comparer.compare(site.add("<button>One</button><button>Two</button>"))
    assert result.survival == [
        RefSurvival("restyle", 2, 2, 2),
        RefSurvival("move", 2, 2, 2),
        RefSurvival("relabel", 2, 2, 0),
    ]


async def test_a_hung_page_does_not_block_the_next(comparer, site):
    with pytest.raises(DeadlineExceeded):
        await comparer.compare(site.add("<script>for (;;);</script>").replace(site.url, site.other_url), timeout=1)
    result = await comparer.compare(site.add("<script>alert(1)</script><a href=#>Next</a>"), survival=False)
    assert Metrics.from_comparisons([result]).agreeing["role_and_name"] == 1


async def test_every_widget_pattern_and_native_control(comparer):
    results = [await comparer.compare(page.as_uri(), survival=False) for page in PAGES]
    operable = [pair for result in results for pair in result.pairs if pair.theirs and pair.operable]
    assert len(operable) > 150
    assert all(pair.ours for pair in operable)
    assert [pair.ours.name for pair in operable if {"role", "name"} & set(pair.differences)] == ["Logbook"]
    assert all(set(pair.theirs.states) <= set(pair.ours.states) for pair in operable)
    assert [passage for result in results for passage in result.lost_text] == []


async def test_the_django_admin(comparer, tmp_path):
    with start_admin(tmp_path) as admin:
        results = await compare_admin(comparer, admin, ["auth/user/", "auth/user/2/change/"], survival=False)
    metrics = Metrics.from_comparisons(results)
    assert metrics.agreeing["role_and_name"] == metrics.operable > 100
    assert metrics.lost_passages == 0


async def test_the_playwright_format_has_most_of_playwrights_lines():
    def count_lines(snapshot):
        return Counter(re.sub(r"""=f?\d*e\d+|["':]""", "", line).strip() for line in snapshot.splitlines())

    async with open_comparer(snapshot_format="playwright") as comparer:
        results = [await comparer.compare(page.as_uri(), survival=False) for page in PAGES]
    ours, theirs = (count_lines("\n".join(getattr(r, side).snapshot for r in results)) for side in ("ours", "theirs"))
    assert (ours & theirs).total() >= 0.85 * theirs.total()


async def test_the_report_outlines_differences_and_keeps_page_text_as_text(comparer, site, tab):
    markup = "<img src=x onerror=alert(1)>"
    html = f"""<input type=password value=tide-table-9 aria-label=Code placeholder=Secret>
    <div contenteditable aria-label="{markup}" style="margin-top:200vh;height:50px"></div>"""
    result = await comparer.compare(site.add(html), survival=False, screenshots=True)
    report = render_html_report([result], [Failure(markup, markup)])
    assert "tide-table-9" not in report
    await tab.navigate(site.add(report))
    outcome = await tab.evaluate(
        """() => [document.images.length, document.querySelector('tr[id]').innerText,
        [...document.querySelectorAll('rect')].map(rect => rect.height.baseVal.value)]"""
    )
    images, row, heights = outcome.value
    assert (images, heights) == (0, [50])
    assert markup in row
