import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_server.backend.response import ModalState, PageInfo, Response, SavedFile, TabInfo
from mcp_server.backend.response_renderer import render_response

LINES = st.builds(lambda line, count: [line] * count, st.sampled_from(["a" * 20, "語" * 400]), st.integers(0, 40))


def test_every_section_is_rendered_in_playwrights_order():
    response = Response(
        code_language="typescript",
        error="Step 2 failed.",
        results=["Saved.", SavedFile("storage-state", Path("/project/auth.json"), "auth.json")],
        code=["await page.reload();"],
        tabs=[
            TabInfo("t1", "Shop", "http://a.test/", is_current=True),
            TabInfo("t2", "", "about:blank", has_dialog=True),
        ],
        page=PageInfo("http://a.test/", "Shop", "404 Not Found", "t1"),
        modal_states=[ModalState("File chooser", "browser_file_upload")],
        snapshot='- button "Pay" [ref=e1]',
        changes="- <removed> text: Milk",
        events=["Downloading a.csv"],
    )
    assert render_response(response).splitlines() == [
        "### Error",
        "Step 2 failed.",
        "### Result",
        "Saved.",
        "- [Storage state](auth.json)",
        "### Ran Playwright code",
        "```js",
        "await page.reload();",
        "```",
        "### Open tabs",
        "- 0: t1 (current) [Shop](http://a.test/)",
        "- 1: t2 (dialog open) [](about:blank)",
        "### Page",
        "- Page URL: http://a.test/",
        "- Page Title: Shop",
        "- HTTP status: 404 Not Found",
        "- Tab: t1",
        "### Modal state",
        "- [File chooser]: can be handled by browser_file_upload",
        "### Snapshot",
        "```yaml",
        '- button "Pay" [ref=e1]',
        "```",
        "### Changes",
        "- <removed> text: Milk",
        "### Events",
        "- Downloading a.csv",
    ]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (Response(), "### Result\nDone."),
        (Response(code=["page.reload()"]), "### Result\nDone."),
        (
            Response(code=["page.reload()"], code_language="python"),
            "### Ran Playwright code\n```python\npage.reload()\n```",
        ),
        (Response(tabs=[]), "### Open tabs\n- None."),
        (Response(changes=""), "### Changes\nNone in the page's content."),
        (Response(page=PageInfo("about:blank")), "### Page\n- Page URL: about:blank"),
        (Response(results=["a\ud83d"]), "### Result\na?"),
    ],
    ids=["empty", "no codegen", "python", "no tabs", "no changes", "untitled page", "unpaired surrogate"],
)
def test_a_minimal_response(response, expected):
    assert render_response(response) == expected


def test_code_is_truncated_before_the_snapshot_and_the_snapshot_before_the_results():
    def render(budget):
        code, snapshot, results = (
            [f"{name} line {index:03}" for index in range(100)] for name in ("code", "node", "result")
        )
        return render_response(
            Response(budget=budget, code_language="python", code=code, snapshot="\n".join(snapshot), results=results)
        )

    text = render(4000)
    assert "code line 099" not in text and "node line 099" in text
    assert re.search(r"code line \d+\n```\n… \d+ more characters. The reply had no room", text)
    text = render(2500)
    assert "code line" not in text and "node line 099" not in text and "result line 099" in text


def test_a_section_that_is_truncated_twice_has_one_notice_with_the_total():
    error = "e" * 5000
    text = render_response(
        Response(
            budget=500, error=error, page=PageInfo("u" * 100), results=["r" * 110], changes="c" * 110, snapshot="s" * 50
        )
    )
    [(prefix, omitted_length)] = re.findall(r"### Error\n(?:(e+)\n)?… (\d+) more characters", text)
    assert len(prefix) + int(omitted_length) == len(error)


@given(st.integers(500, 20_000), st.lists(LINES, min_size=9, max_size=9))
def test_any_response_fits_its_budget_and_states_each_truncation(budget, sections):
    error, results, code, titles, url, modal_states, snapshot, changes, events = sections
    response = Response(
        budget=10**9,
        code_language="typescript",
        error="\n".join(error),
        results=results,
        code=code,
        tabs=[TabInfo("t1", title, "about:blank") for title in titles],
        page=PageInfo("".join(url)),
        modal_states=[ModalState(description, "browser_handle_dialog") for description in modal_states],
        snapshot="\n".join(snapshot),
        changes="\n".join(changes),
        events=events,
    )
    full_text = render_response(response)
    response.budget = budget
    text = render_response(response)
    assert len(text.encode()) <= budget
    assert text == full_text or "more characters" in text
    assert budget < 2000 or text.count("```") % 2 == 0
