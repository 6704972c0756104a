"""Redaction of secrets in page text. It is applied before formatting, so that refs stay intact."""

import base64
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from html.entities import codepoint2name
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from .credentials import MIN_RECOGNIZABLE_LENGTH, is_credential_name, is_recognizable

MASK = "••••••••"

_MAX_PASSWORD_COUNT = 100
_BACKSLASHES = r"(?:\\|%5c){1,3}"  # As in JSON inside JSON or a URL.
_WORD_WITH_DIGITS = re.compile(r"[A-Za-z]{2,15}\d{1,4}")
_URL_PASSWORD = re.compile(r"""://[^\s/?#:@"<>]*:(?!\d+[,;)'])([^\s/?#"<>]+)@""")
# A value under a name: in a query or form body, in JSON, and in a multipart body.
_NAMED_VALUES = (
    re.compile(r"""(?:^|[?&#;])([\w.%\[\]-]{1,80})=([^&#\s"']+)"""),
    re.compile(r'"([\w.-]{1,80})\\?"\s*:\s*\\?"([^"\\]+)'),
    re.compile(r'name="([^"\r\n]{1,80})"\r\n\r\n([^\r\n]+)'),
)


class Span(NamedTuple):
    """A part of a text that must not be shown."""

    start: int
    end: int
    replacement: str
    secret_name: str | None = None
    """The name of the configured secret that it matches."""
    parameter: str | None = None
    """The name of the URL parameter whose value it is."""


class Redactor:
    """Call it with a text. A secret becomes `<secret>NAME</secret>`, and a password becomes bullets.

    A value too short or common to recognize is hidden only under a credential's name, as in `password=test`.
    """

    def __init__(self, secrets: Mapping[str, str] | None = None, url_params: Iterable[str] = ()) -> None:
        self.secrets = {name: value for name, value in (secrets or {}).items() if value}
        self._passwords: dict[str, bool] = {}
        """Maps each password to whether it is searched for in all text."""
        self._variable_names: dict[str, str] = {}
        self._field_names: set[str] = set()
        names = "|".join(map(re.escape, [url_params] if isinstance(url_params, str) else url_params))
        self._url_params = re.compile(rf"[?&#;]({names})=([^&#\s\"']+)", re.IGNORECASE) if names else None
        self._compile()

    def add_password(self, password: str, *, is_public: bool = False) -> None:
        """Hide `password` from now on. With `is_public`, the page shows the same text, which must stay readable."""
        if password and password not in self._passwords:
            self._passwords[password] = is_recognizable(password) and not is_public
            if len(self._passwords) > _MAX_PASSWORD_COUNT:
                del self._passwords[next(iter(self._passwords))]
            self._compile()

    def add_url_password(self, url: str) -> None:
        if match := _URL_PASSWORD.search(url):
            self.add_password(unquote(match[1]))

    def add_field_name(self, name: str) -> None:
        """A secret was entered under this form field name or storage key."""
        if name and len(self._field_names) < _MAX_PASSWORD_COUNT:
            self._field_names.add(name)

    def get_variable_name(self, value: str, stem: str = "PASSWORD") -> str:
        """The environment variable that supplies `value` to a recorded step: `stem`, then `stem_2`, and so on."""
        if value not in self._variable_names:
            used_names = self.secrets.keys() | self._variable_names.values()
            names = (stem if number == 1 else f"{stem}_{number}" for number in itertools.count(1))
            self._variable_names[value] = next(name for name in names if name not in used_names)
        return self._variable_names[value]

    def __call__(self, text: str) -> str:
        pieces, end = [], 0
        for span in self.find_spans(text):
            pieces += [text[end : span.start], span.replacement]
            end = span.end
        return "".join(pieces) + text[end:] if pieces else text

    def redact_field(self, name: str, value: str) -> str:
        """The value of a cookie or storage item."""
        span = self._match_field(name, value)
        return span.replacement if span else self(value)

    def find_spans(self, text: str) -> list[Span]:
        """In order, and without overlap: the longest of those that start first wins."""
        if not (self._known_values or self._url_params or "@" in text):
            return []
        spans: list[Span] = []
        for span in sorted(self._find_candidates(text), key=lambda span: (span.start, -span.end)):
            if not spans or span.start >= spans[-1].end:
                spans.append(span)
            elif span.end > spans[-1].end:
                spans[-1] = spans[-1]._replace(end=span.end)
        return [span for span in spans if text[span.start : span.end] != span.replacement]

    def _find_candidates(self, text: str) -> Iterator[Span]:
        for match in self._pattern.finditer(text) if self._pattern else ():
            yield self._group_spans[(match.lastindex or 1) - 1]._replace(start=match.start(), end=match.end())
        for pattern in _NAMED_VALUES if self._known_values and ("=" in text or '"' in text) else ():
            for match in pattern.finditer(text):
                name = unquote_plus(match[1])
                if span := self._match_field(name, match[2]) or self._match_field(name, unquote_plus(match[2])):
                    yield span._replace(start=match.start(2), end=match.end(2))
        for match in _URL_PASSWORD.finditer(text):
            yield Span(*match.span(1), MASK)
        for match in self._url_params.finditer(text) if self._url_params else ():
            yield Span(*match.span(2), "[redacted]", parameter=match[1])

    def _match_field(self, name: str, value: str) -> Span | None:
        span = self._known_values.get(value)
        return span if span and (name in self._field_names or is_credential_name(name)) else None

    def _compile(self) -> None:
        known = self._known_values = dict.fromkeys(self._passwords, Span(0, 0, MASK))
        known |= {value: Span(0, 0, f"<secret>{name}</secret>", name) for name, value in self.secrets.items()}
        searched = [value for value, is_searched in self._passwords.items() if is_searched]
        searched += filter(is_recognizable, self.secrets.values())
        # A replacement matches as itself, since text may be redacted twice.
        patterns = {re.escape(known[value].replacement): known[value] for value in self.secrets.values()}
        patterns |= {_build_value_pattern(value): known[value] for value in sorted(searched, key=len, reverse=True)}
        self._group_spans = list(patterns.values())
        self._pattern = re.compile("|".join(f"({pattern})" for pattern in patterns)) if patterns else None


def _build_value_pattern(value: str) -> str:
    """The value with any of its characters escaped; truncated with an ellipsis; or inside Base64."""
    # Pages and encodings change the length of these runs. One pattern per run also limits backtracking.
    pieces = re.findall(r"(?s)\s+|\\+|.", value.strip() or value)
    characters = [
        _build_run_pattern(piece) if piece[0].isspace() or piece[0] == "\\" else _build_character_pattern(piece)
        for piece in pieces
    ]
    head, tail = characters[:MIN_RECOGNIZABLE_LENGTH], characters[MIN_RECOGNIZABLE_LENGTH:]
    escaped = "".join(head) + "".join(f"(?:{character}|(?=…))" for character in tail)
    if _WORD_WITH_DIGITS.fullmatch(value):  # "test123" must not match inside "Latest1234".
        escaped = rf"(?:(?<![A-Za-z])|(?<=%\w\w)|(?<=\\[nrt])){escaped}(?!\d)"
    return "|".join([escaped, *(_build_base64_patterns(value) if len(value) >= MIN_RECOGNIZABLE_LENGTH else ())])


def _build_run_pattern(run: str) -> str:
    if run[0] == "\\":
        return r"(?i:\\|%(?:25)*5c|&#92;)+"
    unusual_spaces = "".join(f"|{_build_percent_pattern(character)}" for character in set(run) - set(" \t\r\n"))
    return rf"(?i:[\s+]|%(?:25)*(?:20|2b|09|0a|0d)|{_BACKSLASHES}[nrt]|&nbsp;{unusual_spaces})+"


def _build_character_pattern(character: str) -> str:
    code = ord(character)
    alternatives = [
        *map(re.escape, dict.fromkeys([character, character.upper(), character.lower()])),
        _build_percent_pattern(character),
    ]
    if not character.isalnum() or not character.isascii():
        units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        entity = "apos" if character == "'" else codepoint2name.get(code)
        alternatives = [
            rf"(?:&|%26)(?:(?:#|%23)(?:0*{code}|x0*{code:x}){f'|{entity}' * bool(entity)})(?:;|%3b)",
            "".join(f"{_BACKSLASHES}u{unit}" for unit in units),
            f"(?:{_BACKSLASHES})?(?:{'|'.join(reversed(alternatives))})",
            *(f"%{byte:02x}" for byte in character.encode("cp1252", "ignore") if byte > 127),
        ]
        # Atomic where both cases match alike, or a failing search would try each of them in turn.
        return f"(?>(?i:{'|'.join(alternatives)}))" if character.isalpha() else f"(?i:{'|'.join(alternatives)})"
    return f"(?:{'|'.join(alternatives)})"


def _build_percent_pattern(character: str) -> str:
    return "(?i:" + "".join(f"%(?:25)*{byte:02x}" for byte in character.encode(errors="replace")) + ")"


def _build_base64_patterns(value: str) -> list[str]:
    """The characters that depend on the value alone, for each of the three byte alignments."""
    raw = value.encode(errors="replace")
    cores = []
    for shift in range(3):
        encoded = base64.b64encode(bytes(shift) + raw).decode()
        core = encoded[(shift * 8 + 5) // 6 : (shift + len(raw)) * 8 // 6]
        cores.append(core.replace("+", "(?:[-+]|%2[Bb])").replace("/", "(?:[_/]|%2[Ff])"))
    return cores
