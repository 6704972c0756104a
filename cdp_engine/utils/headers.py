"""Validation and parsing of HTTP headers. No error quotes a value, which may be a credential."""

import re
from collections.abc import Iterable, Mapping

from ..errors import InvalidInput
from .text import quote_text, truncate

_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_FORBIDDEN_VALUE_CHARACTER = re.compile(r"[\x00\r\n]")
_ASCII_VALUE = re.compile(r"[\t -~]*")


def validate_headers(headers: Mapping[str, str]) -> None:
    if not isinstance(headers, Mapping) or not all(isinstance(text, str) for item in headers.items() for text in item):
        raise InvalidInput('Headers must be a mapping of str to str, such as {"X-Team": "blue"}.')
    for name, value in headers.items():
        if not _NAME.fullmatch(name):
            raise InvalidInput(f"{quote_text(truncate(name, 60))} cannot name a header.")
        if _FORBIDDEN_VALUE_CHARACTER.search(value):
            raise InvalidInput(f"The value of the header {truncate(name, 60)} has a line break or a NUL.")


def to_ascii_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Trim and validate `headers` for httpx and websockets, whose own errors would quote a value that is not ASCII."""
    trimmed = {name: value.strip() if isinstance(value, str) else value for name, value in headers.items()}
    validate_headers(trimmed)
    for name, value in trimmed.items():
        if not _ASCII_VALUE.fullmatch(value):
            raise InvalidInput(f"The value of the header {truncate(name, 60)} must be one line of ASCII.")
    return trimmed


def parse_header_lines(lines: Iterable[str]) -> dict[str, str]:
    """Each line is "Name: value"."""
    parts = [line.partition(":") for line in lines]
    if not all(name.strip() and colon for name, colon, _ in parts):
        raise InvalidInput('Write each header as "Name: value".')
    return {name.strip(): value.strip() for name, _, value in parts}
