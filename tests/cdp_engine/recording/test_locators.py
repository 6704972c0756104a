"""Locator generation for an element, and resolution of a target to elements."""

import pytest

from benchmarks.locators import measure_pages
from cdp_engine import ActionError, BrowserOptions, InvalidInput
from tests.support.agent import find_ref

ROWS = (
    "<table><tr><th>Name<th>Do"
    + "".join(f"<tr><td>{n}<td><button>Edit</button>" for n in ("Ann", "Item 1", "Item 12"))
    + "</table>"
)
LOCATOR_CASES = [
    ("<button class='btn mt-4' data-it>Export CSV</button>", "getByRole('button', { name: 'Export CSV' })"),
    (
        "<button data-it style='text-transform: uppercase'>Save</button><button>Save as</button>",
        "getByRole('button', { name: 'Save', exact: true })",
    ),
    ("<a href=# data-it>Page 1</a>", "getByRole('link', { name: 'Page 1', exact: true })"),
    (
        "<style>b::before { content: '\\f101' }</style><button data-it><b></b> Print</button>",
        "getByRole('button', { name: 'Print' })",
    ),
    ("<div contenteditable aria-label=Body data-it>Typed</div>", "getByLabel('Body')"),
    ("<button data-testid=a data-it>Go</button><button>Go</button>", "getByTestId('a')"),
    ("<div class=card onclick=1 data-it>Open it</div>", "getByText('Open it')"),
    (
        ROWS.replace("Ann<td><button", "Ann<td><button data-it"),
        "getByRole('row').filter({ hasText: 'Ann' }).getByRole('button', { name: 'Edit' })",
    ),
    (
        ROWS.replace("1<td><button", "1<td><button data-it"),
        "getByRole('row').filter({ has: page.getByText('Item 1', { exact: true }) })"
        ".getByRole('button', { name: 'Edit' })",
    ),
    (
        "<fieldset><legend>Home</legend><input aria-label=City data-it></fieldset><input aria-label=City>",
        "getByRole('group', { name: 'Home' }).getByRole('textbox', { name: 'City' })",
    ),
    (
        "<button>Delete</button><dialog id=d><button data-it>Delete</button></dialog><script>d.showModal()</script>",
        "getByRole('dialog').getByRole('button', { name: 'Delete' })",
    ),
    (
        "<button>Same</button><button id=r_8f3a92bc data-it>Same</button><button>Same</button>",
        "getByRole('button', { name: 'Same', exact: true }).nth(1)",
    ),
    ("<input name=q data-it><input>", """locator('input[name="q"]')"""),
    ("<p><i class=x onclick=1>&nbsp;</i><i class=y onclick=1 data-it>&nbsp;</i>", "locator('i:nth-of-type(2)')"),
]


@pytest.mark.parametrize(("html", "locator"), LOCATOR_CASES, ids=range(len(LOCATOR_CASES)))
async def test_best_locator_is_generated(tab, load_html, html, locator):
    await load_html(html)
    assert str(await tab.locator("[data-it]")) == locator


async def test_playwright_resolves_the_same_elements(site, chromium, capsys):
    extra_html = f"""<details><summary>More</summary><button>Edit</button></details><select><option>A<option>B</select>
    <label><input type=checkbox hidden>Wrap</label><button aria-hidden=true>Edit</button>
    <input type=file><input type=date>
    <input list=l aria-label=Pick><datalist id=l></datalist><label>Every <input value=5> days</label><input type=submit>
    <a href=#><img alt=Logo width=9 height=9></a><table role=presentation><tr><td><a href=#a>Logo</a></table>
    <div><template shadowrootmode=open><button><slot></slot></button>
    <button></button><button></button></template>Edit</div>
    <iframe srcdoc="<button>Edit</button>"></iframe><iframe src="{site.other_url}/?body=<input><input>"></iframe>"""
    url = site.add(extra_html + "".join(html for html, _ in LOCATOR_CASES if "<dialog" not in html))
    assert await measure_pages([url], None, BrowserOptions(executable_path=chromium)) == 100
    assert "missed" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("html", "target"),
    [
        (
            "<button data-it style='text-transform: uppercase'>Save</button>",
            "getByRole('button', { name: 'Save', exact: true })",
        ),
        ("<div contenteditable aria-label=Body data-it></div>", 'textbox "Body"'),
        (LOCATOR_CASES[10][0], "getByRole('button', { name: 'Delete' })"),
        (LOCATOR_CASES[7][0], "getByRole('row', { name: 'Ann' }).getByRole('button')"),
        (LOCATOR_CASES[7][0], "getByRole('row').filter({ hasNotText: 'Item' }).locator('button')"),
    ],
    ids=range(5),
)
async def test_target_matches_playwright_or_snapshot_names(tab, load_html, html, target):
    await load_html(html)
    assert (await tab.evaluate("element => element.hasAttribute('data-it')", target)).value is True


async def test_invalid_and_ambiguous_targets_raise(tab, load_html):
    await load_html(ROWS)
    with pytest.raises(ActionError, match="matches 3 elements"):
        await tab.click("getByRole('button', { name: 'Edit' })")
    for target in ("button[", "getByText(/(/)"):
        with pytest.raises(InvalidInput, match="no ref, valid selector or locator"):
            await tab.click(target)


async def test_locator_never_contains_a_password(tab, load_html):
    await load_html("<input type=password oninput=\"b.textContent = 'Copy ' + value\"><button id=b>Copy</button>")
    await tab.type("input", "tulip-77")
    assert str((await tab.click("button")).steps[0].action.target) == "locator('#b')"


async def test_element_in_a_closed_shadow_root_gets_a_replayable_locator(tab, load_html):
    snapshot = await load_html(
        "<div><template shadowrootmode=closed><button onclick=log.push(1)>In</button></template></div>"
    )
    await tab.click((await tab.click(find_ref(snapshot, "In"))).steps[0].action.target)
    assert (await tab.evaluate("log")).value == [1, 1]
