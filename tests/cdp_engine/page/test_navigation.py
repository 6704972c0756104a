from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdp_engine import InvalidInput, NavigationError
from cdp_engine.page.navigation import normalize_url

NAVIGATION_TRIGGERS = {
    "slow link": "<a id=go href='{}?delay=700'>Go</a>",
    "redirect": "<a id=go href='/?redirect={}'>Go</a>",
    "post": "<form method=post action='{}'><button id=go>Go</button></form>",
    "timer": "<button id=go onclick=\"setTimeout(() => location = '{}', 200)\">Go</button>",
    "after a request": "<button id=go onclick=\"fetch('/?delay=200').then(() => location = '{}')\">Go</button>",
    "mousedown": "<button id=go onmousedown=\"location = '{}'\">Go</button>",
    "refresh": "<a id=go href='/?body=<meta http-equiv=refresh content=0;{}>'>Go</a>",
    "script redirect": "<a id=go href='/?body=<script>location.replace(\"{}\")</script>'>Go</a>",
    "superseded": "<a id=go href='/?delay=60000' onclick=\"setTimeout(() => location = '{}', 100)\">Go</a>",
}


@pytest.mark.parametrize("html", NAVIGATION_TRIGGERS.values(), ids=NAVIGATION_TRIGGERS)
async def test_click_waits_for_the_navigation_that_it_caused(tab, load_html, site, html):
    await load_html(html.format(site.add("<h1>Arrived</h1>").replace(site.url, site.other_url)))
    outcome = await tab.click("#go")
    assert "Arrived" in (await tab.report(refresh=False)).text and not outcome.pending


@pytest.mark.parametrize("href", ["/?status=204", "#part", "javascript:void 0", "mailto:a@example.org"])
async def test_link_that_keeps_the_document_leaves_nothing_pending(tab, load_html, href):
    await load_html(f"<a href='{href}' onclick='log.push(1)'>Go</a>")
    for _ in range(2):
        assert not (await tab.click("a")).pending
    assert (await tab.evaluate("log")).value == [1, 1]


async def test_router_that_intercepts_a_link_is_waited_for(tab, load_html):
    await load_html("""<a href=/inbox>Go</a><script>navigation.onnavigate = e => e.intercept({ handler: async () =>
        document.body.append(await (await fetch('/?delay=200&body=Inbox')).text()) })</script>""")
    await tab.click("a")
    report = await tab.report(refresh=False)
    assert "Inbox" in report.text and report.url.endswith("/inbox")


async def test_document_is_usable_after_document_write(tab, load_html):
    await load_html("""<button onclick="document.write('<button onclick=log.push(1)>Next</button>'); document.close()">
        Go</button>""")
    await tab.click("button")
    await tab.click("getByRole('button', { name: 'Next' })")
    assert (await tab.evaluate("log")).value == [1]


async def test_page_that_never_loads_is_usable_and_reported_as_pending(tab, site):
    outcome = await tab.navigate(site.add("<h1>Ready</h1><img src='/?delay=60000'>"))
    assert "load" in outcome.pending[0] and "Ready" in await tab.snapshot()


async def test_navigation_errors_name_their_cause_and_leave_the_tab_usable(tab, load_html, site):
    def close_connection(_request):
        raise ConnectionError

    site.pages["/broken"] = close_connection
    await load_html("<h1>Home</h1>")
    with pytest.raises(NavigationError, match="gave no page"):
        await tab.navigate(site.url + "/?status=204")
    assert "Home" in await tab.snapshot()
    with pytest.raises(NavigationError, match="ERR_EMPTY_RESPONSE"):
        await tab.navigate(site.url + "/broken")
    with pytest.raises(InvalidInput):
        await tab.navigate("http://")
    for body in ("", "Sorry"):
        await tab.navigate(f"{site.url}/?status=503&body={body}")
        assert (await tab.report()).status.startswith("503")


async def test_history_crosses_sites_and_states(tab, load_html, site):
    with pytest.raises(NavigationError, match="no earlier page"):
        await tab.go_back()
    await load_html("""
        <button onclick="history.pushState(1, '', '#two'); out.value = 'Second'">Go</button><output id=out>
        </output><script>onpopstate = e => out.value = e.state ? 'Second' : 'First'</script>""")
    await tab.click("button")
    await tab.go_back()
    assert "First" in (await tab.report(refresh=False)).text
    await tab.go_forward()
    assert "Second" in (await tab.report(refresh=False)).text
    await tab.navigate(site.other_url + "/?body=Away")
    await tab.go_back()
    assert tab.url.endswith("#two")
    await tab.go_forward()
    assert "Away" in (await tab.report(refresh=False)).text
    with pytest.raises(NavigationError, match="no later page"):
        await tab.go_forward()


async def test_failed_history_navigation_is_reported_in_the_status(tab, site):
    def close_connection(_request):
        raise ConnectionError

    await tab.navigate(site.add("Once", "/once"))
    await tab.navigate(site.add("Next"))
    site.pages["/once"] = close_connection
    await tab.go_back()
    assert "ERR_EMPTY_RESPONSE" in (await tab.report()).status


async def test_reload_requests_the_document_again(tab, site):
    await tab.navigate(site.add("Old", "/article"))
    site.add("New", "/article")
    await tab.reload()
    assert "New" in (await tab.report(refresh=False)).text


@st.composite
def equivalent_spellings(draw, url):
    """Spellings that a browser reads alike."""
    noise = st.sampled_from(["", "", "", "\t", "\n", "\r"])
    letters = [draw(st.sampled_from([letter, letter.upper()])) + draw(noise) for letter in draw(url)]
    return draw(st.sampled_from(["", " ", "\x01", "view-source:", " VIEW-SOURCE: view-source:"])) + "".join(letters)


@given(
    equivalent_spellings(
        st.sampled_from(["file:///notes", "file:notes", "filesystem:file:///a", "javascript:alert(1)"])
    )
)
def test_no_spelling_reaches_files_or_runs_a_script(url):
    with pytest.raises(InvalidInput):
        normalize_url(url, allow_files=False)


@given(
    equivalent_spellings(st.sampled_from(["chrome://settings", "chrome:history", "chrome:\\\\help", "about:settings"]))
)
def test_no_spelling_opens_a_page_that_crashes_the_browser(url):
    with pytest.raises(InvalidInput):
        normalize_url(url, allow_files=True)


@given(
    st.lists(st.sampled_from(["http", ":", "/", ".", "80", "a", "[", "@", " ", "?"]) | st.text(max_size=2)).map("".join)
)
def test_normalization_is_idempotent(text):
    with suppress(InvalidInput):
        url = normalize_url(text, allow_files=False)
        assert url.lower().startswith(("http:", "https:"))
        assert normalize_url(url, allow_files=False) == url


@given(st.sampled_from(["", ":8080"]), st.sampled_from(["", "/", "/a:b", "?to=http://a.b", "#a.b"]))
def test_only_local_hosts_default_to_plain_http(port, rest):
    for host in ("localhost", "app.localhost", "127.0.0.1", "[::1]", "intranet", "example.org", "1.example.org"):
        scheme = "https" if host.endswith(".org") else "http"
        assert normalize_url(host + port + rest, allow_files=False) == f"{scheme}://{host}{port}{rest}"


def test_long_run_of_spaces_does_not_stall_normalization():
    url = f"data:,{' ' * 1_000_000}x"
    assert normalize_url(url, allow_files=False) == url
