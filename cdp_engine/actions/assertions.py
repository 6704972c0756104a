"""Checks of text, elements and values. Each retries until the action timeout, and says what it matched."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import CheckFailed, InvalidInput, ProtocolError
from ..injected import api
from ..injected.results import ValueSource
from ..locators.candidates import get_role_candidates, get_text_candidates
from ..locators.model import Locator, LocatorPart
from ..page.accessibility.document import Document
from ..page.elements.query import find_matches, query_document
from ..page.elements.resolver import Element, Target, enters_unread_frame, format_target, resolve_target, to_locator
from ..page.elements.selector_generator import generate_frame_locator, generate_locator
from ..page.elements.visible_text import (
    FIRST_VISIBLE,
    UNREAD_FRAME,
    describe_unknown_content,
    find_visible_text,
    get_read_documents,
    has_unread_frames,
)
from ..page.page import Page
from ..utils.text import quote_text, truncate
from ..utils.text_match import build_phrase_pattern
from .action import Action, ActionContext, Category, ReplayableAction
from .code_writer import CodeWriter
from .fields import CodeHint, ConcealedText, Keyword, SecretName, resolve_secret, to_exported_text

_MAX_TEXT_LENGTH = 1000
_EXCERPT_MARGIN = 80
_MAX_CANDIDATE_COUNT = 50
_EXPORTED_TIMEOUT_MS = 5000
# For a step that does not say where its value was read, as in a session file written by hand.
_HOLDS_VALUE_FUNCTION = (
    "([target, expected]) => { const field = target.control ?? target; "
    "const labels = [...field.selectedOptions ?? []].map(option => option.label.trim()).join(', '); "
    "const checked = /^(checkbox|radio)$/.test(field.type) ? `${field.checked}` "
    ": field.ariaChecked ?? field.ariaPressed; "
    "return checked ? checked === expected : field.selectedOptions ? [labels, field.value].includes(expected) "
    ": (field.value ?? field.ariaValueNow ?? field.innerText.trim()) === expected; }"
)


class Assertion(ReplayableAction):
    category = Category.ASSERTION

    async def run(self, context: ActionContext) -> None:
        # A frame may be detached while it is queried, which is a ProtocolError.
        await context.retry(lambda: self.check(context), (CheckFailed, ProtocolError))

    @abstractmethod
    async def check(self, context: ActionContext) -> None:
        """Raise CheckFailed, or record the step and add a note on what matched."""


@dataclass(frozen=True, kw_only=True)
class VerifyText(Assertion, action_name="verify_text"):
    """Check that `text` is visible as whole words and numbers, within `target` or else in any frame."""

    target: Target | None = None
    text: str
    assertion: CodeHint[Locator | None] = None

    async def check(self, context: ActionContext) -> None:
        page, label = context.page, _format_expected_text(context.page, self.text)
        scope = await _require_element(page, self.target) if self.target else None
        search = await find_visible_text(page, self.text, scope)
        excerpt = _format_excerpt(page, search.text, self.text)
        if not search.is_visible:
            location = f" in {format_target(page, self.target)}" if self.target else ""
            hint = f" The nearest is {excerpt}, where it is only a part or is hidden." if search.text else ""
            raise CheckFailed(
                f"The text {label} is not visible{location}.{hint}{describe_unknown_content(page, scope)}"
            )
        locator = await context.get_assertion_locator(scope, self.target) if self.target else None
        assertion = await search.get_locator(page, locator) if context.records_locators else None
        context.record(replace(self, target=locator, assertion=assertion))
        context.add_note(f"Found {label}." if excerpt == label else f"Found {label} in {excerpt}.")

    def to_playwright(self, writer: CodeWriter) -> None:
        if is_current_assertion(self.assertion, self.target, get_text_candidates(self.text)):
            writer.add_assertion(writer.locate(self.assertion), "toBeVisible")
        else:
            writer.add_assertion(format_text_locator(writer, writer.locate(self.target), self.text), "toBeVisible")


@dataclass(frozen=True, kw_only=True)
class VerifyElement(Assertion, action_name="verify_element"):
    """Check that an element with `role`, whose name is `name` or holds it as whole words, is visible in any frame."""

    role: Keyword
    name: str = ""
    assertion: CodeHint[Locator | None] = None

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z-]{1,40}", self.role):
            role = quote_text(truncate(self.role, 40))
            raise InvalidInput(f"{role} is no role. Give one as in a snapshot, such as button.")

    async def check(self, context: ActionContext) -> None:
        page = context.page
        label = f"{self.role} {_format_expected_text(page, self.name)}" if self.name else self.role
        for part in get_role_candidates(self.role, self.name):
            for document in get_read_documents(page):
                if match := await _find_visible_match(page, document, part):
                    element, locator = match
                    context.record(replace(self, assertion=locator))
                    context.add_note(f"Found {await element.describe()}.")
                    return
        similar = await find_matches(page, Locator((LocatorPart("role", self.role, name=self.name or None),)))
        hint = f" The nearest is {await Element(page, *similar[0]).describe()}." if similar else ""
        raise CheckFailed(f"No {label} is visible.{hint}{describe_unknown_content(page, None)}")

    def to_playwright(self, writer: CodeWriter) -> None:
        # An element that has no role in Playwright has a generated locator, which cannot be compared with the step.
        is_generated = self.assertion and all(part.kind != "role" for part in self.assertion.parts)
        if is_generated or is_current_assertion(self.assertion, None, get_role_candidates(self.role, self.name)):
            subject: str = writer.locate(self.assertion)
        else:
            name = _to_phrase(self.name) if self.name else None
            subject = _format_first_visible(writer, writer.format_call(writer.page, "getByRole", self.role, name=name))
        writer.add_assertion(subject, "toBeVisible")


@dataclass(frozen=True, kw_only=True)
class VerifyValue(Assertion, action_name="verify_value"):
    """Check that a control holds exactly `value` or `secret`: a text, an option, a number, or `true` or `false`."""

    target: Target
    value: str = ""
    secret: SecretName = ""
    reading: CodeHint[ValueSource | None] = None

    async def check(self, context: ActionContext) -> None:
        page, label = context.page, format_target(context.page, self.target)
        expected, secret = resolve_secret(page.redact, self.value, self.secret)
        element = await _require_element(page, self.target)
        control = await element.call(api.get_control_values)
        values = {} if control["isDetached"] else control["values"]
        if "checked" in values and (expected := expected.lower()) not in ("true", "false"):
            raise InvalidInput(f'{label} is checked or not: give "true" or "false".')
        source = next((source for source, value in values.items() if value == expected), None)
        if not source and (control["isSecret"] or secret):
            raise CheckFailed(f"{label} holds another value.")
        if not source:
            texts = (
                quote_text(truncate(page.redact(text), 300)) for text in (next(iter(values.values()), ""), expected)
            )
            raise CheckFailed("{} holds {}, not {}.".format(label, *texts))
        if control["isSecret"] and expected and not secret:
            secret = page.redact.get_variable_name(expected)
        locator = await context.get_assertion_locator(element, self.target)
        await context.refresh_tree()  # The value may be newer than the tree.
        context.add_note(f"{await element.describe()} holds that value.")
        context.record(replace(self, target=locator, value="" if secret else expected, secret=secret, reading=source))

    def to_playwright(self, writer: CodeWriter) -> None:
        locator, value = writer.locate(self.target), to_exported_text(self.value, self.secret)
        selected_options = writer.format_call(locator, "locator", "option:checked")
        match self.reading:
            case "checked":
                writer.add_assertion(locator, "toBeChecked", checked=None if value == "true" else False)
            case "label":
                writer.add_assertion(selected_options, "toHaveText", value)
            case "labels":
                labels = [value] if isinstance(value, ConcealedText) else value.split(", ")
                writer.add_assertion(selected_options, "toHaveText", labels if value else [])
            case "number":
                writer.add_assertion(locator, "toHaveAttribute", "aria-valuenow", value)
            case "text":
                writer.add_assertion(locator, "toHaveText", value, useInnerText=True)
            case "value":
                writer.add_assertion(locator, "toHaveValue", value)
            case None:
                argument = [writer.format_await(writer.format_call(locator, "elementHandle")), value]
                arguments, options = ([], {"arg": argument}) if writer.is_python else ([argument], {})
                function = writer.format_page_function(_HOLDS_VALUE_FUNCTION)
                writer.add_call(
                    writer.page, "waitForFunction", function, *arguments, **options, timeout=_EXPORTED_TIMEOUT_MS
                )


@dataclass(frozen=True, kw_only=True)
class VerifyList(Action):
    """Check that each item's text is visible within `target`."""

    category = Category.ASSERTION

    target: Target
    items: Sequence[str]

    async def run(self, context: ActionContext) -> None:
        if not self.items:
            raise InvalidInput("Give at least one item: with none, the check could not fail.")
        for item in self.items:
            await VerifyText(target=self.target, text=item).run(context)


@dataclass(frozen=True, kw_only=True)
class ExpectFailure(Action):
    """Record a check of a feature that is not built yet. It has to fail now."""

    category = Category.ASSERTION

    assertion: VerifyText | VerifyElement

    async def run(self, context: ActionContext) -> None:
        if isinstance(self.assertion, VerifyText) and self.assertion.target:
            raise InvalidInput("`not_yet` cannot be combined with `within`.")
        try:
            await self.assertion.check(context)
        except CheckFailed as failure:
            if has_unread_frames(context.page, None):
                raise
            context.record(self.assertion)
            context.add_note(f"{failure} It is recorded, so the test fails until that changes.")
        else:
            raise CheckFailed(f"The check passes already, so it was not recorded. {context.notes[-1]}")


def is_current_assertion(assertion: Locator | None, target: Target | None, spellings: Sequence[LocatorPart]) -> bool:
    """False if there is none, or if the step was edited by hand and `assertion` is about its earlier text or target."""
    if assertion is None or not assertion.parts:
        return assertion is not None
    prefix = to_locator(target).parts if target else ()
    written = {str(Locator((part,))) for part in assertion.parts}
    return assertion.parts[: len(prefix)] == prefix and any(str(Locator((part,))) in written for part in spellings)


def format_text_locator(writer: CodeWriter, scope: str, text: str) -> str:
    """For a text that has no recorded assertion."""
    return _format_first_visible(writer, writer.format_call(scope, "getByText", _to_phrase(text)))


def _to_phrase(text: str) -> object:
    return text if isinstance(text, ConcealedText) else build_phrase_pattern(text, gap=r"\s*")


def _format_first_visible(writer: CodeWriter, locator: str) -> str:
    return f"{locator}.{Locator(FIRST_VISIBLE).code(writer.language)}"


async def _find_visible_match(page: Page, document: Document, part: LocatorPart) -> tuple[Element, Locator] | None:
    if not (frame := await generate_frame_locator(page, document)):
        return None
    for match in (await find_matches(page, frame.chain(part)))[:_MAX_CANDIDATE_COUNT]:
        if not await (element := Element(page, *match)).get_visibility_problem():
            playwright_matches = await query_document(document, [part])
            if element.node_id not in playwright_matches:  # As for a summary, which has no role there.
                return element, await generate_locator(element)
            return element, frame.chain(part, *FIRST_VISIBLE * (len(playwright_matches) > 1))
    return None


async def _require_element(page: Page, target: Target) -> Element:
    if await enters_unread_frame(page, target):
        raise CheckFailed(f"{format_target(page, target)} cannot be checked. {UNREAD_FRAME}")
    if element := await resolve_target(page, target):
        return element
    raise CheckFailed(f"{format_target(page, target)} matches no element.")


def _format_expected_text(page: Page, text: str) -> str:
    if not text.strip() or len(text) > _MAX_TEXT_LENGTH:
        raise InvalidInput(f"The text to check must have 1 to {_MAX_TEXT_LENGTH} characters, and not only spaces.")
    return quote_text(truncate(page.redact(text), 200))


def _format_excerpt(page: Page, page_text: str, text: str) -> str:
    page_text = page.redact(page_text)
    start = max(page_text.lower().find(" ".join(text.lower().split())) - _EXCERPT_MARGIN, 0)
    return quote_text("…" * bool(start) + truncate(page_text[start:], len(text) + 2 * _EXCERPT_MARGIN))
