"""Writing Playwright statements in TypeScript or Python. Methods and options go by their TypeScript names."""

import re
from collections.abc import Mapping

from ..errors import InvalidInput
from ..locators.model import UNLOCATED
from ..locators.source_code import Language, format_call, to_literal
from ..page.elements.resolver import Target, to_locator
from ..utils.text_match import Pattern
from .fields import ConcealedText, Secret


class NotExportableError(InvalidInput):
    """Playwright cannot perform the step."""


class Code(str):
    """Source code, which is written as it is. Every other string becomes a literal."""


class CodeWriter:
    def __init__(
        self,
        language: Language,
        page_variable: str = "page",
        *,
        expects_download: bool = False,
        used_names: set[str] | None = None,
    ) -> None:
        self.language = language
        self.is_python = language == "python"
        self.page = Code(page_variable)
        self.expects_download = expects_download
        """Whether the step started a download when it was recorded."""
        self.used_names = set() if used_names is None else used_names
        """Which of `os`, `re` and `expect` the code needs imported. Writers of one file share it."""
        self.lines: list[str] = []

    @property
    def context(self) -> Code:
        return self.format_getter(self.page, "context")

    def add_call(self, receiver: str, method: str, /, *arguments: object, **options: object) -> None:
        """Add an awaited call as a statement."""
        self.add_statement(self.format_await(self.format_call(receiver, method, *arguments, **options)))

    def add_assertion(self, subject: str, matcher: str, /, *arguments: object, **options: object) -> None:
        self.used_names.add("expect")
        self.add_call(f"expect({subject})", matcher, *arguments, **options)

    def add_statement(self, code: str) -> None:
        self.lines.append(code if self.is_python else f"{code};")

    def add_comment(self, text: str) -> None:
        self.lines.append(self.format_comment(text))

    def locate(self, target: Target | None) -> Code:
        """The locator for `target`, or the page if there is none."""
        if target is None:
            return self.page
        if (locator := to_locator(target)) == UNLOCATED:
            raise NotExportableError("No locator reaches the element. Give it a name or a test id.")
        if locator.has_pattern:
            self.used_names.add("re")
        return Code(f"{self.page}.{locator.code(self.language, self.page)}")

    def format_value(self, value: object) -> str:
        match value:
            case Code():
                return value
            case ConcealedText():
                return " + ".join(map(self.format_value, value.pieces))
            case Pattern():
                self.used_names.add("re")
            case Secret(name):
                self.used_names.add("os")
                return ("os.environ[{}]" if self.is_python else "process.env[{}]!").format(self.format_value(name))
            case list() | tuple():
                return f"[{', '.join(map(self.format_value, value))}]"
            case Mapping():
                items = ", ".join(f"{self._format_key(key)}: {self.format_value(item)}" for key, item in value.items())
                return f"{{{items}}}" if self.is_python else f"{{ {items} }}"
            case float() if value.is_integer():
                return str(int(value))
        return to_literal(value, self.language)

    def format_call(self, receiver: str, method: str, /, *arguments: object, **options: object) -> Code:
        """Options that are None are omitted."""
        named = {name: self.format_value(item) for name, item in options.items() if item is not None}
        return Code(f"{receiver}.{format_call(method, list(map(self.format_value, arguments)), named, self.language)}")

    def format_getter(self, receiver: str, name: str) -> Code:
        """A property in Python, and a method in TypeScript."""
        code = self.format_call(receiver, name)
        return Code(code.removesuffix("()")) if self.is_python else code

    def format_await(self, code: str) -> Code:
        return Code(code if self.is_python else f"await {code}")

    def format_lambda(self, parameter: str, expression: str) -> Code:
        return Code(f"lambda {parameter}: {expression}" if self.is_python else f"{parameter} => {expression}")

    def format_page_function(self, source: str) -> str:
        """A JavaScript function for `evaluate`, which takes it as a string in Python and as code in TypeScript."""
        return source if self.is_python else Code(source)

    def format_comment(self, text: str) -> str:
        return f"{'#' if self.is_python else '//'} {text}"

    def _format_key(self, key: str) -> str:
        is_identifier = not self.is_python and re.fullmatch("[a-zA-Z]+", key)
        return key if is_identifier else self.format_value(key)
