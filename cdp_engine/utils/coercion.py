"""Normalizing option values that callers may give in more than one form."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InvalidInput


def to_string_tuple(name: str, value: object) -> tuple[str, ...]:
    """A bare `str` is one item, not a sequence of characters. `name` is the parameter, for the error message."""
    if isinstance(value, str):
        return (value,)
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        raise InvalidInput(f"{name} must be a str or a sequence of str, got {type(value).__name__}.")
    items = tuple(value)
    for index, item in enumerate(items):
        if not isinstance(item, str):
            raise InvalidInput(f"{name}[{index}] must be a str, got {type(item).__name__}.")
    return items


def to_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InvalidInput(f"{name} must be a str or a Path, got {type(value).__name__}.")
    return Path(value)
