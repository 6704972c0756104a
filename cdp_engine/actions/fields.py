"""The types of an action's fields. A plain `str` is free text, from which secrets are removed before it is shown."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAliasType, get_args, get_origin, get_type_hints

from ..utils.redaction import Redactor


class FieldKind(Enum):
    TEXT = auto()
    KEYWORD = auto()
    """From a fixed vocabulary, so it holds no secret."""
    URL = auto()
    """Recorded relative to the base URL, and without credentials."""
    PATH = auto()
    """Recorded relative to the workspace, and required to exist before a replay."""
    SECRET_NAME = auto()
    CODE_HINT = auto()
    """Found while the action ran, and used only to generate code."""
    INLINE = auto()
    """A mapping whose items are keys of the step itself. The annotation's next item is a dataclass that lists them."""


type Keyword = Annotated[str, FieldKind.KEYWORD]
type Url = Annotated[str, FieldKind.URL]
type FilePath = Annotated[str, FieldKind.PATH]
type SecretName = Annotated[str, FieldKind.SECRET_NAME]
type CodeHint[Value] = Annotated[Value, FieldKind.CODE_HINT]


class Secret(NamedTuple):
    """Stands for the value of an environment variable."""

    name: str


class ConcealedText(str):
    """A text from which secrets were removed. As a string it is safe to show, and `pieces` can rebuild the original."""

    pieces: tuple[str | Secret, ...]

    def __new__(cls, *pieces: str | Secret) -> Self:
        shown = (f"<secret>{piece.name}</secret>" if isinstance(piece, Secret) else piece for piece in pieces)
        text = super().__new__(cls, "".join(shown))
        text.pieces = tuple(piece for piece in pieces if piece)
        return text


def get_pieces(text: str) -> tuple[str | Secret, ...]:
    return text.pieces if isinstance(text, ConcealedText) else (text,)


def to_exported_text(text: str, secret_name: str) -> str:
    """For an action that enters either a text or a whole secret."""
    return ConcealedText(Secret(secret_name)) if secret_name else text


def resolve_secret(redactor: Redactor, text: str, secret_name: str) -> tuple[str, str]:
    """Return the value to enter and the secret's name, if it is one. A `text` that names a secret stands for it."""
    name = secret_name or (text if text in redactor.secrets else "")
    return (redactor.secrets[name], name) if name else (text, "")


@cache
def get_field_kinds(action_type: type) -> dict[str, FieldKind]:
    hints = get_type_hints(action_type, include_extras=True)
    return {field.name: _find_kind(hints[field.name]) or FieldKind.TEXT for field in fields(action_type)}


def map_values[ActionType](action: ActionType, transform: Callable[[FieldKind, Any], object]) -> ActionType:
    """A copy of `action` with each value, also inside lists and mappings, replaced by `transform(kind, value)`."""

    def visit(kind: FieldKind, value: object) -> object:
        if isinstance(value, Mapping):
            return {key: visit(kind, item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(visit(kind, item) for item in value)
        return transform(kind, value)

    action_type: type = type(action)
    kinds = get_field_kinds(action_type)
    changes = {name: visit(kind, getattr(action, name)) for name, kind in kinds.items()}
    return replace(action, **changes)  # type: ignore[type-var]  # Every action is a dataclass.


def collect_values(action: object, *kinds: FieldKind) -> list[Any]:
    """The non-empty values of the fields of these `kinds`, or of all fields."""
    values: list[Any] = []

    def collect(kind: FieldKind, value: object) -> object:
        if value and (not kinds or kind in kinds):
            values.append(value)
        return value

    map_values(action, collect)
    return values


def _find_kind(hint: object) -> FieldKind | None:
    if isinstance(hint, FieldKind):
        return hint
    if get_origin(hint) is Literal:
        return FieldKind.KEYWORD
    if isinstance(alias := get_origin(hint) or hint, TypeAliasType):
        return _find_kind(alias.__value__)
    # In reverse, so that an annotation wins over the type that it annotates.
    return next(filter(None, map(_find_kind, reversed(get_args(hint)))), None)
