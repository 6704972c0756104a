"""Replacing the secrets in an action by the names of environment variables, and back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from urllib.parse import unquote_plus

from ..actions.action import ReplayableAction
from ..actions.fields import ConcealedText, FieldKind, Secret, collect_values, get_field_kinds, get_pieces, map_values
from ..actions.outcome import Step
from ..locators.model import UNLOCATED, Locator
from ..utils.credentials import looks_like_credential, to_variable_name
from ..utils.redaction import Redactor, Span

# A value with `*` or `{` is part of a route's glob.
_URL_PARAMETER = re.compile(r"[?&#]([^?&#=]+)=([^&#*{]+)(?=[&#]|$)")


def conceal_action(action: ReplayableAction, redactor: Redactor) -> ReplayableAction:
    def conceal(kind: FieldKind, value: object) -> object:
        if isinstance(value, Locator):
            return UNLOCATED if any(redactor(text) != text for text in value.iter_texts()) else value
        if isinstance(value, str) and kind in (FieldKind.TEXT, FieldKind.URL, FieldKind.PATH):
            return conceal_text(value, redactor, is_url=kind is FieldKind.URL)
        return value

    concealed = map_values(action, conceal)
    if not any(isinstance(value, ConcealedText) for value in collect_values(concealed)):
        return concealed
    # A locator among the hints spells out the text, perhaps as a pattern that the redactor does not recognize.
    hints = (name for name, kind in get_field_kinds(type(action)).items() if kind is FieldKind.CODE_HINT)
    return replace(concealed, **{name: None for name in hints if isinstance(getattr(concealed, name), Locator)})


def conceal_text(text: str, redactor: Redactor, *, is_url: bool = False) -> str:
    """A `ConcealedText` if `text` holds a secret, and otherwise `text`."""
    if isinstance(text, ConcealedText):
        return text
    spans = redactor.find_spans(text)
    for match in _URL_PARAMETER.finditer(text) if is_url else ():
        (start, end), name = match.span(2), unquote_plus(match[1])
        if not any(span.start < end and start < span.end for span in spans) and looks_like_credential(name, match[2]):
            spans.append(Span(start, end, "", parameter=name))
    pieces: list[str | Secret] = []
    end = 0
    for span in sorted(spans):
        pieces += [text[end : span.start], _to_secret(span, text[span.start : span.end], redactor)]
        end = span.end
    return ConcealedText(*pieces, text[end:]) if spans else text


def reveal_action(action: ReplayableAction, secrets: Mapping[str, str]) -> ReplayableAction:
    """For a context whose redactor is from `create_replay_redactor`."""

    def reveal(kind: FieldKind, value: object) -> object:
        if kind is FieldKind.SECRET_NAME and value:
            return _to_replay_name(str(value))
        if isinstance(value, ConcealedText):
            return "".join(secrets[piece.name] if isinstance(piece, Secret) else piece for piece in value.pieces)
        return value

    return map_values(action, reveal)


def create_replay_redactor(secrets: Mapping[str, str]) -> Redactor:
    return Redactor({_to_replay_name(name): value for name, value in secrets.items()})


def get_secret_names(steps: Iterable[Step]) -> list[str]:
    """The environment variables that concealed `steps` need, in order of first use."""
    names: list[str] = []
    for step in steps:
        names += collect_values(step.action, FieldKind.SECRET_NAME)
        texts = (value for value in collect_values(step.action) if isinstance(value, str))
        names += [piece.name for text in texts for piece in get_pieces(text) if isinstance(piece, Secret)]
    return list(dict.fromkeys(names))


def _to_replay_name(name: str) -> str:
    """Entering a secret's name enters its value, so a replay uses names that no step holds as plain text."""
    return f"${{{name}}}"


def _to_secret(span: Span, value: str, redactor: Redactor) -> Secret:
    if name := span.secret_name:
        return Secret(name if value == redactor.secrets[name] else f"{name}_ENCODED")
    return Secret(redactor.get_variable_name(value, to_variable_name(span.parameter) if span.parameter else "PASSWORD"))
