"""Reads and validates a storage state. No error quotes a value, since any value may be a credential."""

import json
from pathlib import Path
from typing import cast

lazy from pydantic import BaseModel, ValidationError

from ...errors import InvalidInput
from ...protocol import Json
from ...utils.coercion import to_path
from ...utils.text import quote_text, to_single_line
from ...utils.validation import get_validation_problems
lazy from .state_schema import Cookie, StorageState

_MAX_FILE_SIZE = 500_000_000


def read_storage_state(path: str | Path) -> Json:
    path = to_path("path", path)
    try:
        if not path.is_file():
            raise InvalidInput("there is no such file.")
        if path.stat().st_size > _MAX_FILE_SIZE:
            raise InvalidInput(f"it is larger than {_MAX_FILE_SIZE} bytes.")
        return checked_state(json.loads(path.read_bytes()))
    except InvalidInput as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.strerror}."
    except json.JSONDecodeError as error:
        cause = f"it is not JSON ({error.msg}: line {error.lineno}, column {error.colno})."
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text."
    except RecursionError, ValueError:
        cause = "it is nested too deeply, or a number in it is too long."
    raise InvalidInput(f"The storage state {quote_text(str(path))} cannot be used: {cause}")


def checked_state(state: object) -> Json:
    """Validate `state`, and return it with its defaults filled in."""
    validated_state = _validate_model(StorageState, state, "the state")
    input_entries = cast("Json", state).get("origins", ())
    for entry, input_entry in zip(validated_state["origins"], input_entries, strict=True):
        if databases := input_entry.get("indexedDB"):
            entry["indexedDB"] = databases
    return validated_state


def validate_cookie(cookie: object) -> Json:
    """Return `cookie` with its defaults filled in, and with `url` replaced by `domain` and `path`."""
    return _validate_model(Cookie, cookie, "the cookie")


def _validate_model(model: type[BaseModel], value: object, value_name: str) -> Json:
    try:
        return model.model_validate(value).model_dump(by_alias=True, exclude_none=True)
    except ValidationError as error:
        problem = get_validation_problems(error)[0]
    # Raised outside the handler, so that pydantic's error, which quotes the value, is not its context.
    raise InvalidInput(to_single_line(f"{problem.path or value_name} {problem.reason}."))
