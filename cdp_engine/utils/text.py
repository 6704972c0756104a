"""Escaping and truncation of page text. Escaped text cannot start a line or a code fence, or imitate a ref."""

import re

_LINE_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_UNPRINTABLE = r"[\x00-\x08\x0e-\x1b\x1f\x7f\ud800-\udfff]"
_SPECIAL = re.compile(rf"\\+(?=[n{_LINE_BREAKS}])|[{_LINE_BREAKS}]|{_UNPRINTABLE}|\[ref=|```")
_ESCAPES = {"[ref=": r"[ref\=", "```": r"\`\`\`"}


def to_single_line(text: str) -> str:
    r"""The text with each line break written `\n`."""
    return _SPECIAL.sub(_escape_match, text.replace("\r\n", "\n"))


def quote_text(text: str) -> str:
    return '"' + to_single_line(re.sub(r'(\\*)("|\Z)', lambda match: match[1] * 2 + (match[2] and '\\"'), text)) + '"'


def to_block_quote(text: str) -> str:
    """The text with its line breaks, each line prefixed with `> `."""
    lines = re.sub(_UNPRINTABLE, "\ufffd", text).replace("[ref=", _ESCAPES["[ref="]).splitlines()
    return "\n".join(f"> {line}".rstrip() for line in lines)


def truncate(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def truncate_bytes(text: str, budget: int) -> str:
    """The longest prefix of `text` that is at most `budget` bytes in UTF-8."""
    return text[: max(budget, 0)].encode(errors="replace")[: max(budget, 0)].decode(errors="ignore")


def get_byte_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _escape_match(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == "\\":  # Doubled, so that it cannot be read as a line break.
        return text * 2
    return _ESCAPES.get(text) or (r"\n" if text.splitlines() == [""] else "\ufffd")
