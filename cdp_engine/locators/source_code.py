"""Literals and calls as TypeScript or Python source code."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Literal

from ..utils.text_match import Pattern

Language = Literal["typescript", "python"]

# Control, bidirectional, surrogate and private-use characters, and those that would form a code fence or a ref.
_NEEDS_ESCAPE = r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\uf8ff]|`(?=``)|(?<=\[ref)="


def to_literal(value: object, language: Language) -> str:
    """Source code for `value`. It is one line, and holds no code fence."""
    if isinstance(value, Pattern):
        return _format_pattern(value, language)
    if not isinstance(value, str):
        return repr(value) if language == "python" else json.dumps(value)
    escaped = re.sub(_NEEDS_ESCAPE, _to_unicode_escape, json.dumps(value, ensure_ascii=False)[1:-1])
    if language == "python":
        return f'"{escaped}"'
    return "'" + re.sub(r"\\.|'", lambda match: {'\\"': '"', "'": "\\'"}.get(match[0], match[0]), escaped) + "'"


def format_call(method: str, arguments: Sequence[str], options: Mapping[str, str], language: Language) -> str:
    """Source code for a call. `method` and the keys of `options` are TypeScript names; the values are source code."""
    if language == "python":
        keyword_arguments = [f"{to_snake_case(name)}={code}" for name, code in options.items()]
        return f"{to_snake_case(method)}({', '.join([*arguments, *keyword_arguments])})"
    keyword_arguments = (
        ["{ " + ", ".join(f"{name}: {code}" for name, code in options.items()) + " }"] if options else []
    )
    return f"{method}({', '.join([*arguments, *keyword_arguments])})"


def to_snake_case(name: str) -> str:
    return re.sub("[A-Z]+(?![a-z])|[A-Z]", lambda match: f"_{match[0].lower()}", name)


def _format_pattern(value: Pattern, language: Language) -> str:
    if language == "typescript":
        source = re.sub(rf"\\[ -_a-~]|\\?(/|[\x00-\x1f]|{_NEEDS_ESCAPE})|\\`", _escape_in_pattern, value.pattern)
        return f"/{source or '(?:)'}/{value.flags}"
    flags = " | ".join(f"re.{flag.upper()}" for flag in value.flags if flag in "ims")
    source = to_literal(value.pattern, language)
    if source == '"' + value.pattern.replace("\\", "\\\\") + '"' and not value.pattern.endswith("\\"):
        source = f'r"{value.pattern}"'
    return f"re.compile({source}{', ' + flags if flags else ''})"


def _to_unicode_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0][-1]):04x}"


def _escape_in_pattern(match: re.Match[str]) -> str:
    return match[0] if not match[1] else "\\/" if match[1] == "/" else _to_unicode_escape(match)
