"""Distinguishes an argument that a client adds to every call from one that was meant for the tool."""

import difflib
from collections.abc import Collection

from pydantic.alias_generators import to_snake

# Scheduling flags, rationales and placeholders that clients add to each tool's schema. None affects the tool.
_CLIENT_ARGUMENTS = frozenset(
    (
        "explanation",
        "intent",
        "random_string",
        "reason",
        "task_progress",
        "tool_action",
        "tool_call_id",
        "tool_summary",
        "wait_for_previous",
        "wait_for_previous_tools",
    )
)
_MIN_SIMILARITY = 0.65


def is_known_client_argument(name: str) -> bool:
    return to_snake(name) in _CLIENT_ARGUMENTS


def resembles_parameter(name: str, parameters: Collection[str]) -> bool:
    """Whether `name` may be a misspelling of one of `parameters`, or shares a word with one, as tabId does with tab."""
    snake_name, snake_parameters = to_snake(name[:100]), [to_snake(parameter) for parameter in parameters]
    words = set(snake_name.split("_"))
    if any(words.intersection(parameter.split("_")) for parameter in snake_parameters):
        return True
    return bool(difflib.get_close_matches(snake_name, snake_parameters, 1, _MIN_SIMILARITY))
