"""Parsing of locators and selectors, with no browser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdp_engine import InvalidInput, Locator
from cdp_engine.locators.model import LocatorPart
from cdp_engine.locators.parser import parse_locator
from cdp_engine.page.elements.resolver import parse_ref
from cdp_engine.utils.text_match import Pattern
from tests.cdp_engine.locators.strategies import PIECES, texts

patterns = st.builds(
    Pattern,
    st.sampled_from([r"^Save$", r"\d+ of", r"(?<![\d.,])5 'x'", '"', "[a-z]"]),
    st.sampled_from(["", "i", "im"]),
)
getters = st.one_of(
    st.builds(
        LocatorPart, st.sampled_from(["label", "text", "placeholder", "alt", "title"]), texts | patterns, st.booleans()
    ),
    st.builds(LocatorPart, st.just("testId"), texts),
    st.builds(
        LocatorPart,
        st.just("role"),
        st.just("button"),
        st.booleans(),
        st.none() | texts | patterns,
        st.sampled_from([(), (("checked", True), ("level", 2))]),
    ),
    st.sampled_from([LocatorPart("css", "#a > b"), LocatorPart("css", 'a[href="/x"]'), LocatorPart("xpath", "//a")]),
)
refinements = st.one_of(
    st.builds(LocatorPart, st.just("nth"), st.integers(-3, 99)),
    st.builds(LocatorPart, st.sampled_from(["hasText", "hasNotText"]), texts | patterns),
    st.builds(LocatorPart, st.sampled_from(["has", "hasNot"]), getters.map(lambda part: Locator((part,)))),
    st.sampled_from([LocatorPart("frame"), LocatorPart("visible", True)]),
)
locators = st.builds(lambda first, rest: Locator((first, *rest)), getters, st.lists(getters | refinements, max_size=3))


@settings(max_examples=150)
@given(locators, st.sampled_from(["typescript", "python"]))
def test_formatted_locator_round_trips(locator, language):
    code = locator.code(language)
    assert parse_locator(code) == locator
    assert len(code.splitlines()) == 1 and "```" not in code and "[ref=" not in code


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(
            [
                *PIECES,
                "getByRole(",
                "locator(",
                ".filter({ has: ",
                ".nth(",
                "name:",
                "role=",
                "text=",
                ":has-text(",
                "1",
                ":visible",
            ]
        ),
        max_size=12,
    )
)
def test_any_text_parses_or_raises_invalid_input(pieces):
    try:
        assert parse_locator("".join(pieces)).parts
    except InvalidInput as error:
        assert str(error).startswith(("The locator", "The target"))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('await page.getByRole("button", {"name": `Save`});', "getByRole('button', { name: 'Save' })"),
        ('page.get_by_text(re.compile(r"\\d+", re.IGNORECASE)).first', "getByText(/\\d+/i).first()"),
        ("page\n  .locator('li', { hasText: 'A' })\n  .last()", "locator('li').filter({ hasText: 'A' }).last()"),
        ("frameLocator('#pay').getByLabel('Card')", "locator('#pay').contentFrame().getByLabel('Card')"),
        ('role=button[name="Save"]', "getByRole('button', { name: 'Save', exact: true })"),
        ("role=checkbox[checked][name=/a/i]", "getByRole('checkbox', { name: /a/i, checked: true })"),
        ('- button "Save" [disabled]', "getByRole('button', { name: 'Save', exact: true })"),
        ("text=Sign in", "getByText('Sign in')"),
        ("text=2024", "getByText('2024')"),
        ('text="a >> b"', "getByText('a >> b', { exact: true })"),
        ("form >> text=/go/i >> nth=1", "locator('form').getByText(/go/i).nth(1)"),
        (
            "tr:has-text('1001') button:visible",
            "locator('tr').filter({ hasText: '1001' }).locator('button').filter({ visible: true })",
        ),
        ("a:contains('x')", "locator('a').filter({ hasText: 'x' })"),
        ("data-testid=save", """locator('[data-testid="save"]')"""),
        ('[title=":visible"]', """locator('[title=":visible"]')"""),
        ("//a[1]", "locator('xpath=//a[1]')"),
    ],
)
def test_alternative_syntax_is_normalized(source, expected):
    assert str(parse_locator(source)) == expected


@pytest.mark.parametrize("source", ["e3", "ref=e3", "[ref=e3]", "aria-ref=e3", '- button "Save" [ref=e3]:'])
def test_ref_is_accepted_in_each_rendered_form(source):
    assert parse_ref(source) == "e3"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("getByRole('button').click()", "click is not supported"),
        ("getByRole('button', { nmae: 'x' })", "option nmae"),
        ("getByText('open", "missing at character 11"),
        ("locator('a').filter({ has: 'b' })", "wrong type"),
        ("locator('a')" + ".filter({ has: locator('a')" * 9, "nest too deeply"),
        ("a" * 20_000, "too long"),
        ("getByText('a') b", "unexpected syntax at character 15"),
    ],
    ids=range(7),
)
def test_error_names_the_cause(source, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse_locator(source)
