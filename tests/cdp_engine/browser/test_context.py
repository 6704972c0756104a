import pytest

from cdp_engine import ContextOptions, InvalidInput, NavigationError
from tests.cdp_engine.network.helpers import evaluate_value


async def test_close_removes_the_context_and_can_be_repeated(browser):
    context = await browser.new_context()
    assert browser.contexts[context.id] is context
    await context.close()
    await context.close()
    assert context.id not in browser.contexts


async def test_a_str_option_is_one_item(browser, site):
    options = ContextOptions(blocked_origins="localhost", init_scripts="window.answer = 42", permissions="geolocation")
    context = await browser.new_context(options)
    tab = await context.new_tab()
    with pytest.raises(NavigationError, match="blocked_origins has localhost"):
        await tab.navigate(site.other_url)
    await tab.navigate(site.add("Home"))
    assert await evaluate_value(tab, "answer") == 42
    assert (
        await evaluate_value(tab, "navigator.permissions.query({name: 'geolocation'}).then(it => it.state)")
        == "granted"
    )
    await context.close()


def test_an_iterator_is_not_exhausted_by_validation():
    assert ContextOptions(allowed_origins=iter(["example.com"])).allowed_origins == ("example.com",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blocked_origins": None}, "blocked_origins must be a str or a sequence of str, got NoneType"),
        ({"init_scripts": ["a", 1]}, r"init_scripts\[1\] must be a str, got int"),
        ({"downloads_dir": 1}, "downloads_dir must be a str or a Path, got int"),
        ({"extra_http_headers": "X-Team: blue"}, "Headers must be a mapping"),
    ],
)
def test_an_option_of_another_type_is_rejected(options, message):
    with pytest.raises(InvalidInput, match=message):
        ContextOptions(**options)


def test_downloads_dir_accepts_a_str(tmp_path):
    assert ContextOptions(downloads_dir=str(tmp_path)).downloads_dir == tmp_path
