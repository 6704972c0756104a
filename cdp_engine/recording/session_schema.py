"""The schema of a session file: the union of all replayable actions, discriminated by `action`.

It is imported lazily, as pydantic is slow to import.
"""

import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from functools import cache, reduce
from typing import Annotated, Any, TypeAliasType, Union, get_args, get_origin, get_type_hints

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, ValidationError, create_model

from ..actions import network  # noqa: F401  # It registers the actions that no method of Tab performs.
from ..actions.action import ACTION_TYPES, ReplayableAction
from ..actions.fields import ConcealedText, FieldKind, Secret, get_field_kinds
from ..actions.outcome import Step
from ..actions.tabs import NewTab
from ..errors import InvalidInput
from ..locators.model import UNLOCATED, Locator
from ..locators.parser import parse_locator
from ..utils.text import quote_text, to_single_line, truncate
from ..utils.validation import get_validation_problems
from .script import Script, Setup


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _SessionFile(_Model):
    format: str
    version: int
    name: str = ""
    setup: Setup = Setup()
    left_out: tuple[str, ...] = ()
    steps: list[dict[str, Any]] = Field(min_length=1)


class _StepKeys(_Model):
    action: str
    tab: str = ""
    opens: tuple[str, ...] = ()
    downloads: int = Field(0, ge=0)
    loads: bool = False


class _SecretPiece(_Model):
    secret: str


def _to_text(value: str | list[str | _SecretPiece]) -> str:
    if isinstance(value, str):
        return value
    return ConcealedText(*(Secret(piece.secret) if isinstance(piece, _SecretPiece) else piece for piece in value))


def _to_locator(value: object) -> Locator:
    if not isinstance(value, str) or not value:
        raise ValueError("should be a locator or a selector")
    return parse_locator(value)


TEXT = Annotated[str | list[str | _SecretPiece], AfterValidator(_to_text)]
LOCATOR = Annotated[Any, PlainValidator(_to_locator)]
LOCATOR_HINT = Annotated[Any, PlainValidator(lambda value: _to_locator(value) if value else UNLOCATED)]


def parse_script(content: dict[str, Any], default_name: str) -> Script:
    file = _validate(_SessionFile, content)
    steps: list[Step] = []
    known_tabs: set[str] = set()
    for number, step_content in enumerate(file.steps, 1):
        try:
            step = _parse_step(step_content, steps[-1].tab if steps else "t1")
            if steps and not isinstance(step.action, NewTab) and step.tab not in known_tabs:
                raise InvalidInput(f"No earlier step opens the tab {quote_text(truncate(step.tab, 40))}.")
        except InvalidInput as error:
            raise InvalidInput(f"Step {number}: {error}") from None
        steps.append(step)
        known_tabs |= {step.tab, *step.opens}
    return Script(file.name or default_name, file.setup, steps, file.left_out)


@cache
def get_step_keys(action_type: type[ReplayableAction]) -> dict[str, tuple[Any, bool]]:
    """Each key of the action's step, with its pydantic type and whether it is required."""
    hints, kinds = get_type_hints(action_type), get_field_kinds(action_type)
    keys: dict[str, tuple[Any, bool]] = {}
    for field in fields(action_type):
        if kinds[field.name] is FieldKind.INLINE:
            keys |= {
                name: (hint, False) for name, hint in get_type_hints(_get_inline_type(action_type, field.name)).items()
            }
        else:
            is_required = field.default is MISSING and field.default_factory is MISSING
            keys[field.name] = _to_schema_type(hints[field.name], kinds[field.name]), is_required
    return keys


def _parse_step(content: dict[str, Any], previous_tab: str) -> Step:
    name = content.get("action")
    if not isinstance(name, str) or name not in ACTION_TYPES:
        shown = truncate(json.dumps(name, ensure_ascii=False), 40)
        raise InvalidInput(f"{shown} is no action. The actions are {', '.join(sorted(ACTION_TYPES))}.")
    action_type = ACTION_TYPES[name]
    step = _validate(_create_step_model(action_type), content)
    values = {key: getattr(step, key) for key in content if key not in _StepKeys.model_fields}
    for field_name, kind in get_field_kinds(action_type).items():
        if kind is FieldKind.INLINE:
            _get_inline_type(action_type, field_name)(**values)  # Which validates them.
            values = {field_name: values}
    return Step(action_type(**values), step.tab or previous_tab, step.opens, step.downloads, step.loads)


@cache
def _create_step_model(action_type: type[ReplayableAction]) -> type[_StepKeys]:
    keys = get_step_keys(action_type).items()
    definitions: dict[str, Any] = {name: (hint, ... if is_required else None) for name, (hint, is_required) in keys}
    return create_model(action_type.action_name, __base__=_StepKeys, **definitions)


def _get_inline_type(action_type: type[ReplayableAction], field_name: str) -> Any:
    return get_args(get_type_hints(action_type, include_extras=True)[field_name])[-1]


def _to_schema_type(hint: Any, kind: FieldKind) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(origin, TypeAliasType) or origin is Annotated:  # The kind has been read from the wrapper.
        return _to_schema_type(arguments[0], kind)
    if isinstance(hint, TypeAliasType):
        return _to_schema_type(hint.__value__, kind)
    if origin is Union and Locator in arguments:
        return LOCATOR_HINT if kind is FieldKind.CODE_HINT else LOCATOR
    if origin is Union:
        return reduce(operator.or_, (_to_schema_type(argument, kind) for argument in arguments))
    if origin is Sequence:
        return list.__class_getitem__(_to_schema_type(arguments[0], kind))
    if origin is Mapping:
        return dict.__class_getitem__((str, _to_schema_type(arguments[1], kind)))
    return TEXT if hint is str and kind in (FieldKind.TEXT, FieldKind.URL, FieldKind.PATH) else hint


def _validate[Model: BaseModel](model: type[Model], content: object) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise InvalidInput(to_single_line(truncate(f"{get_validation_problems(error)[0]}.", 300))) from None
