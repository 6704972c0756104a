"""Playwright's URL globs."""

import re
from collections.abc import Callable

lazy import regex  # Unlike `re`, it has a timeout, for a URL that a page crafted to cause backtracking.

from ..errors import InvalidInput
from ..utils.text import quote_text, truncate

_MAX_GLOB_LENGTH = 2000
_MATCH_TIMEOUT = 0.2
_TOKEN = re.compile(r"\\.|(?<=/)\*{2,}/|\*+|.", re.DOTALL)
_ORIGIN_ONLY_GLOB = re.compile(r"https?://[^/*]+")


def compile_glob(glob: str) -> Callable[[str], bool]:
    """`*` stops at a slash, `**` does not, and `{a,b}` is an alternation. The result may raise TimeoutError."""
    if not 0 < len(glob) <= _MAX_GLOB_LENGTH:
        raise InvalidInput(f"A pattern needs from 1 to {_MAX_GLOB_LENGTH} characters.")
    quoted_glob = quote_text(truncate(glob, 100))
    if not re.match(r"[*{]|http", glob):
        raise InvalidInput(f"The pattern {quoted_glob} can match no URL. Start it with ** or with http.")
    parts, brace_depth = [], 0
    for token in _TOKEN.findall(f"{glob}/" if _ORIGIN_ONLY_GLOB.fullmatch(glob) else glob):
        brace_depth += (token == "{") - (token == "}")
        if brace_depth not in (0, 1):
            break
        parts.append(_translate_token(token, in_group=brace_depth == 1))
    if brace_depth:
        raise InvalidInput(f"The braces in the pattern {quoted_glob} are nested or unmatched.")
    pattern = regex.compile("".join(parts), regex.DOTALL)
    return lambda url: pattern.fullmatch(url, timeout=_MATCH_TIMEOUT) is not None


def _translate_token(token: str, *, in_group: bool) -> str:
    if token.startswith("**"):
        return "(?:.+/)?" if token.endswith("/") else ".*"
    return {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|" if in_group else ","}.get(token) or re.escape(token[-1])
