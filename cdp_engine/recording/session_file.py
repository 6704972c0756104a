"""A script as a JSON file, with one step a line. Loading validates all of it, so that no bad file is half run."""

import json
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any

from ..actions.fields import ConcealedText, FieldKind, Secret, get_field_kinds, map_values
from ..actions.outcome import Step
from ..errors import InvalidInput
from ..locators.model import Locator
from ..utils.text import to_single_line, truncate
from .script import Script
lazy from .session_schema import parse_script

FORMAT = "cdp-engine-session"
VERSION = 1

_MAX_FILE_SIZE = 64_000_000


def dump_script(script: Script) -> str:
    """The text of a session file."""
    header = {"format": FORMAT, "version": VERSION, "name": script.name, "setup": script.setup}
    header |= {"left_out": script.left_out} if script.left_out else {}
    steps = ",\n".join(f"    {_to_json(_serialize_step(step))}" for step in script.steps)
    lines = [*(f'  "{key}": {_to_json(value)},' for key, value in header.items()), '  "steps": [', steps, "  ]"]
    return "\n".join(["{", *lines, "}\n"])


def load_script(path: str | Path) -> Script:
    """Read a session file. Raise InvalidInput, naming the step and the key, if any of it is invalid."""
    path = Path(path)
    try:
        if path.stat().st_size > _MAX_FILE_SIZE:
            raise InvalidInput(f"It is larger than {_MAX_FILE_SIZE // 1_000_000} MB.")
        content = json.loads(path.read_bytes())
        if not isinstance(content, dict) or content.get("format") != FORMAT:
            raise InvalidInput(f'It is not a session file: those have "format": "{FORMAT}".')
        if (version := content.get("version")) != VERSION:
            raise InvalidInput(
                f"Its format version is {truncate(_to_json(version), 20)}, and this release reads {VERSION}."
            )
        return parse_script(content, path.stem)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError, InvalidInput) as error:
        cause = str(error) if isinstance(error, InvalidInput) else f"It is not JSON: {error}."
        raise InvalidInput(f"{path} cannot be replayed. {cause}") from error


def describe_step(step: Step) -> str:
    """One line, for a log."""
    kinds, words = get_field_kinds(type(step.action)), [step.action.action_name]
    for name, value in _serialize_fields(step).items():
        if value is not True and kinds.get(name) is not FieldKind.CODE_HINT:
            words.append(str(value) if isinstance(value, Locator) else _to_json(value))
    return to_single_line(truncate(" ".join(words), 200))


def _serialize_step(step: Step) -> dict[str, Any]:
    effects = {"opens": step.opens, "downloads": step.downloads, "loads": step.loads}
    header = {"tab": step.tab, "action": step.action.action_name}
    return header | _serialize_fields(step) | {name: effect for name, effect in effects.items() if effect}


def _serialize_fields(step: Step) -> dict[str, Any]:
    """The action's fields that differ from their defaults."""
    action, kinds = map_values(step.action, _serialize_text), get_field_kinds(type(step.action))
    serialized: dict[str, Any] = {}
    for field in fields(action):
        value = getattr(action, field.name)
        is_empty_collection = not value and (field.default == () or field.default_factory is not MISSING)
        if kinds[field.name] is FieldKind.INLINE:
            serialized |= value
        elif value != field.default and not is_empty_collection:
            serialized[field.name] = value
    return serialized


def _serialize_text(_kind: FieldKind, value: object) -> object:
    if not isinstance(value, ConcealedText):
        return value
    return [{"secret": piece.name} if isinstance(piece, Secret) else piece for piece in value.pieces]


def _to_json(value: object) -> str:
    def serialize(item: Any) -> object:
        if isinstance(item, Locator):
            return str(item)
        if is_dataclass(item):
            values = ((field, getattr(item, field.name)) for field in fields(item))
            return {field.name: value for field, value in values if value and value != field.default}
        return dict(item)

    return json.dumps(value, default=serialize, ensure_ascii=False)
