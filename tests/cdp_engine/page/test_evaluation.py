from dataclasses import replace

import pytest

from cdp_engine import ScriptError
from tests.support.agent import find_ref

EXPECTED_VALUES = {
    "() => ({ a: [1, null, 'b'] })": {"a": [1, None, "b"]},
    "async function () { return 1 + 1 }; ": 2,
    "f.id // a comment": "f",
    "const two = 2; two * 3": 6,
    "const n = await 5; return n": 5,
    "await Promise.resolve(4)": 4,
    "{ a: 1 }": {"a": 1},
    "[NaN, 2n, undefined, /a/g, new Date(0)]": ["NaN", "2", None, "/a/g", "1970-01-01T00:00:00.000Z"],
    "[new Map([['a', 1]]), new Set([2])]": [{"a": 1}, [2]],
    "() => { const a = {}; a.self = a; return a }": {"self": "[circular]"},
    "document.querySelectorAll('p')": ["<p>"],
    "'x\\ud83dy \\ud83d\\udc22'": "x\ufffdy 🐢",
    "[f.dataset, f.classList]": [{"size": "9"}, ["wide"]],
    "({ box: new DOMPoint(1, 2), url: new URL('http://a.test/') })": {
        "box": {"x": 1, "y": 2, "z": 0, "w": 1},
        "url": "http://a.test/",
    },
    "[new RangeError('far'), new Uint8Array([1, 2])]": ["RangeError: far", [1, 2]],
}


async def test_results_are_converted_to_json_types(tab, load_html):
    await load_html("<p id=f class=wide data-size=9>Text</p>")
    assert {source: (await tab.evaluate(source)).value for source in EXPECTED_VALUES} == EXPECTED_VALUES
    assert len((await tab.evaluate("'z'.repeat(5e6)")).value) == 5_000_000


async def test_function_receives_its_element_in_the_elements_frame(tab, load_html, site):
    page = await load_html(f"<iframe src='{site.other_url}/?body=<button>In</button>'></iframe>")
    outcome = await tab.evaluate("el => [el.innerText, location.hostname]", find_ref(page, "In"))
    assert outcome.value == ["In", "localhost"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("() => { log.push(1); throw new SyntaxError('bad') }", "bad"),
        ("log.push(1) && Promise.reject(0)", "threw 0"),
        ("log.push(1); JSON.parse('{')", "JSON"),
    ],
)
async def test_script_that_throws_has_run_once(tab, load_html, source, message):
    await load_html("")
    with pytest.raises(ScriptError, match=message):
        await tab.evaluate(source)
    with pytest.raises(ScriptError, match="SyntaxError"):
        await tab.evaluate("() => {")
    assert (await tab.evaluate("log")).value == [1]


@pytest.mark.parametrize("source", ["new Promise(() => {})", "() => { for (;;); }"])
async def test_script_timeout_leaves_the_page_usable(tab, load_html, source):
    await load_html("<h1>Home</h1>")
    tab.page.timeouts = replace(tab.page.timeouts, settle=0)
    with pytest.raises(ScriptError, match="did not finish"):
        await tab.evaluate(source)
    assert "Home" in await tab.snapshot()


async def test_script_may_navigate(tab, load_html):
    await load_html("")
    await tab.evaluate("location = '/?body=Away'")
    assert "Away" in (await tab.report(refresh=False)).text
