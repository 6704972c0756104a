"""How many generated locators resolve, in real Playwright, to exactly the element that they were made for.

Every operable element of each page counts, whether or not it gets a locator. Playwright attaches to the same browser,
and elements are matched by a number written on the DOM node.
"""

import asyncio
import random
import statistics
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from playwright.async_api import Error, async_playwright

from cdp_engine import Browser
from cdp_engine.cli.arguments import add_launch_options, resolve_page_url
from cdp_engine.launcher.discovery import read_websocket_url
from cdp_engine.locators.parser import parse_locator
from cdp_engine.page.elements.query import find_matches
from cdp_engine.page.elements.resolver import Element
from cdp_engine.page.elements.selector_generator import generate_locator


async def mark_element(element, number):
    send = element.document.session.send
    node = await send("DOM.resolveNode", {"backendNodeId": element.node_id})
    function = f"function () {{ this.locatorNumber = {number} }}"
    await send("Runtime.callFunctionOn", {"objectId": node["object"]["objectId"], "functionDeclaration": function})


async def resolve_in_playwright(playwright_page, locator):
    """Evaluates the exact code that a reply would show."""
    try:
        matches = eval(f"page.{locator.code('python')}", {"page": playwright_page})
        return await matches.evaluate_all("elements => elements.map(element => element.locatorNumber)")
    except Error:
        return []


def classify_locator(locator):
    if not locator.parts:
        return "none"
    kinds = [part.kind for part in locator.parts]
    return "nth" if "nth" in kinds else kinds[-1] if len(kinds) == 1 or kinds[-1] == "css" else "scoped"


async def measure_page(tab, playwright_page, sample=None):
    """For each element: its locator, the seconds that took, and whether Playwright and a replay find it alone."""
    await tab.snapshot(budget=None)
    page = tab.page
    keys = [node.key for node in page.tree.root.walk() if node.interactive]
    results = []
    for number, (serial, node_id) in enumerate(random.Random(0).sample(keys, min(sample or len(keys), len(keys)))):
        element = Element(page, page.tree.get_document(serial), node_id)
        await mark_element(element, number)
        start = time.perf_counter()
        locator = await generate_locator(element)
        seconds = time.perf_counter() - start
        theirs = bool(locator.parts) and await resolve_in_playwright(playwright_page, locator) == [number]
        matches = await find_matches(page, parse_locator(str(locator))) if locator.parts else []
        results.append((locator, seconds, theirs, matches == [(element.document, node_id)]))
    return results


async def measure_pages(pages, sample, browser_options):
    results = []
    with TemporaryDirectory() as profile:
        options = replace(
            browser_options,
            headless=True,
            user_data_dir=Path(profile),
            args=("--remote-debugging-port=0",),
        )
        async with await Browser.open(options) as browser, async_playwright() as playwright:
            tab = await (await browser.profile_context()).new_tab()
            theirs = await playwright.chromium.connect_over_cdp(read_websocket_url(Path(profile)))
            for page in pages:
                await tab.navigate(resolve_page_url(page))
                playwright_page = next(item for item in theirs.contexts[0].pages if item.url == tab.url)
                page_results = await measure_page(tab, playwright_page, sample)
                print_report(Path(page).name, page_results)
                for locator, _, in_playwright, in_replay in page_results:
                    if not (in_playwright and in_replay):
                        click.echo(f"  missed by {'a replay' if in_playwright else 'Playwright'}: {locator}")
                results += page_results
    return print_report("all", results)


def print_report(title, results):
    if not results:
        click.echo(f"{title}: no operable elements")
        return 0
    locators, seconds, theirs, ours = zip(*results, strict=True)
    kinds = ", ".join(f"{kind} {count}" for kind, count in Counter(map(classify_locator, locators)).most_common())
    percentage = 100 * sum(theirs) / len(theirs)
    click.echo(
        f"{title}: Playwright {sum(theirs)}/{len(theirs)} ({percentage:.2f}%), replay {sum(ours)}/{len(ours)}, "
        f"median {1000 * statistics.median(seconds):.1f} ms; {kinds}"
    )
    return percentage


@click.command(help=__doc__)
@click.argument("pages", nargs=-1, required=True, metavar="URL_OR_FILE...")
@click.option("--sample", type=click.IntRange(min=1), help="Try this many elements of each page, chosen at random.")
@click.option("--fail-under", type=float, default=99.0, show_default=True, help="The percentage to reach.")
@add_launch_options
def main(pages, sample, fail_under, browser_options):
    raise SystemExit(asyncio.run(measure_pages(pages, sample, browser_options)) < fail_under)


if __name__ == "__main__":
    main()
