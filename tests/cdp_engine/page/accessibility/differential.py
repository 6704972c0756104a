"""A differential test: after each random change, the incrementally updated tree must equal a newly fetched one.

Usage: python -m tests.cdp_engine.page.accessibility.differential COUNT [FIRST_SEED]
"""

import asyncio
import difflib
import sys
from pathlib import Path

from cdp_engine import Browser, BrowserOptions
from cdp_engine.page.accessibility.document import RefreshMode
from cdp_engine.page.accessibility.page_tree import PageTree
from cdp_engine.snapshot.refs import RefMap
from cdp_engine.snapshot.renderer import NodeRenderer
from tests.support.site import Site
from tests.support.waiting import wait_until

CHANGES_SCRIPT = Path(__file__).with_name("changes.js").read_text(encoding="utf-8")
BASE_PAGE = """<style>.a{} .b{} .c{} .a::before{} .b > span{} .c + *{}
.menu > div{visibility:hidden} .menu:focus-within > div, .menu > :checked ~ div{visibility:visible}</style>
<div id=arena style="margin-bottom:3000px"></div><dialog aria-label=Modal><button>Close</button></dialog>"""
CHANGES_PER_PAGE = 250


async def wait_until_unthrottled(page):
    """While Chromium throttles updates, a small page is fetched in full, so incremental updates would go untested."""
    await wait_until(lambda: not page.tree.main.fetcher.throttle_remaining)


def render_tree(root):
    """Render the tree as lines, with node ids instead of refs, so that two trees can be compared."""
    renderer, lines, stack = NodeRenderer(RefMap(), urls=True), [], [(root, 0)]
    while stack:
        node, depth = stack.pop()
        lines.append("  " * depth + renderer.render_without_ref(node) + f" <{node.key[1]}>" * node.has_ref)
        stack += [(child, depth + 1) for child in reversed(node.children)]
    return lines


async def find_mismatches(tab, site, seed, count):
    """Apply `count` changes, refreshing as after an action. Return the index, name and diff of each mismatch."""
    await tab.navigate(site.add(f"{BASE_PAGE}<script>{CHANGES_SCRIPT.replace('SEED', str(seed))}</script>"))
    page, mismatches = tab.page, []
    await wait_until_unthrottled(page)
    for index in range(count):
        reply = await page.session.send("Runtime.evaluate", {"expression": "change()", "awaitPromise": True})
        assert "exceptionDetails" not in reply, reply
        cached_lines = render_tree(await page.refresh_tree())
        fresh_tree = PageTree(page.frames, page.tree.options)
        await fresh_tree.refresh(RefreshMode.FULL_FETCH)
        for document in fresh_tree.documents:
            document.stop_prefetch()
        if diff := list(difflib.unified_diff(cached_lines, render_tree(fresh_tree.root), n=2, lineterm="")):
            heading = f"seed {seed}, change {index} ({reply['result']['value']}):"
            mismatches.append("\n".join([heading, *diff[2:30]]))
            await page.refresh_tree(RefreshMode.FULL_FETCH)
    return mismatches


async def main(count, first_seed=1):
    mismatch_count = 0
    async with await Browser.open(BrowserOptions(headless=True)) as browser:
        tab = await (await browser.new_context()).new_tab()
        with Site() as site:
            for seed, completed_count in enumerate(range(0, count, CHANGES_PER_PAGE), first_seed):
                for mismatch in await find_mismatches(tab, site, seed, min(count - completed_count, CHANGES_PER_PAGE)):
                    mismatch_count += 1
                    print(mismatch)
                print(f"Finished seed {seed}", file=sys.stderr)
    print(f"{mismatch_count} mismatches in {count} changes")
    return mismatch_count


if __name__ == "__main__":
    sys.exit(bool(asyncio.run(main(*map(int, sys.argv[1:])))))
