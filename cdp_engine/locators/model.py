"""Playwright's locators as immutable data, which can be formatted as TypeScript or Python."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from ..utils.text_match import Pattern
from .source_code import Language, format_call, to_literal, to_snake_case

Getter = Literal["role", "label", "text", "testId", "placeholder", "alt", "title"]
Filter = Literal["hasText", "hasNotText", "has", "hasNot", "visible"]
Kind = Literal[Getter, Filter, "css", "xpath", "nth", "frame"]

GETTERS: dict[Kind, str] = {
    "role": "getByRole",
    "label": "getByLabel",
    "text": "getByText",
    "testId": "getByTestId",
    "placeholder": "getByPlaceholder",
    "alt": "getByAltText",
    "title": "getByTitle",
}
FILTERS: tuple[Filter, ...] = get_args(Filter)


@dataclass(frozen=True)
class LocatorPart:
    """One call of the chain. `name` and `states` narrow a role."""

    kind: Kind
    value: Value = ""
    exact: bool = False
    name: str | Pattern | None = None
    states: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Locator:
    parts: tuple[LocatorPart, ...]

    def code(self, language: Language, page: str = "page") -> str:
        """The chain's source code, without a receiver. `page` is the receiver of locators nested in filters."""
        return ".".join(_format_part(part, language, page) for part in self.parts)

    def __str__(self) -> str:
        return self.code("typescript")

    def chain(self, *parts: LocatorPart) -> Locator:
        return Locator((*self.parts, *parts))

    @property
    def has_pattern(self) -> bool:
        values = (value for part in self.parts for value in (part.value, part.name))
        return any(isinstance(value, Pattern) or (isinstance(value, Locator) and value.has_pattern) for value in values)

    def iter_texts(self) -> Iterator[str]:
        """Yield every string and pattern source, including those of nested locators."""
        for value in (value for part in self.parts for value in (part.value, part.name)):
            if isinstance(value, Locator):
                yield from value.iter_texts()
            elif isinstance(value, str | Pattern):
                yield value if isinstance(value, str) else value.pattern


Value = str | Pattern | int | Locator

UNLOCATED = Locator(())
"""The locator of an element for which none could be generated."""


def _format_part(part: LocatorPart, language: Language, page: str) -> str:
    if part.kind == "frame" or (part.kind == "nth" and part.value in (0, -1)):
        method = "contentFrame" if part.kind == "frame" else "last" if part.value else "first"
        return to_snake_case(method) if language == "python" else f"{method}()"
    if isinstance(part.value, Locator):
        return format_call("filter", [], {part.kind: f"{page}.{part.value.code(language, page)}"}, language)
    if part.kind in FILTERS:
        return format_call("filter", [], {part.kind: to_literal(part.value, language)}, language)
    options: dict[str, Value] = {} if part.name is None else {"name": part.name}
    options |= dict(part.states) | ({"exact": True} if part.exact else {})
    argument = to_literal(f"xpath={part.value}" if part.kind == "xpath" else part.value, language)
    method = "nth" if part.kind == "nth" else GETTERS.get(part.kind, "locator")
    return format_call(
        method, [argument], {name: to_literal(item, language) for name, item in options.items()}, language
    )
