"""docs/session-format.md, from the action classes: python -m cdp_engine.recording.reference > docs/session-format.md"""

import inspect
from collections.abc import Mapping
from typing import Any, Literal, Union, get_args, get_origin

from ..actions.action import ACTION_TYPES, ReplayableAction
from ..actions.fields import FieldKind, get_field_kinds
from .session_file import FORMAT, VERSION
from .session_schema import LOCATOR, LOCATOR_HINT, TEXT, get_step_keys

_INTRODUCTION = f"""\
# Session format

<!-- The output of `python -m cdp_engine.recording.reference`. -->

A session file is JSON. [Testing](testing.md#replaying) has an example, and says how to record and run one.

| Key | Value |
| --- | --- |
| `format`, `version` | `"{FORMAT}"` and `{VERSION}` |
| `name?` | The test's title. The default is the file's name |
| `setup?` | `base_url`, `emulation` (the keys of `emulate`), `test_id_attribute`, `permissions`, \
`ignore_https_errors`, `block_service_workers`, and the path of a `storage_state` file |
| `left_out?` | The settings and tools that affected the session and have no step |
| `steps` | A list of steps |

Every step has an `action`, the keys listed for it below, and any of these. A `?` marks an optional key.

| Key | Value |
| --- | --- |
| `tab?` | The tab's id. The default is the previous step's |
| `opens?` | The ids that later steps use for the tabs that it opens. It fails unless they open |
| `downloads?` | How many downloads it must finish |
| `loads?` | Whether it loads a new document, which an exported test then waits for |

A *locator* is any [target](snapshots.md#targets) but a ref. A *text* is a string or, if it holds a secret, a list
such as `["/?key=", {{"secret": "TOKEN"}}]`. A secret is read from the environment variable of that name. A *hint* is
used only to export the step as Playwright code.
"""
_TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_KIND_NAMES = {FieldKind.CODE_HINT: "hint", FieldKind.PATH: "path", FieldKind.SECRET_NAME: "a secret's name"}


def render_reference() -> str:
    return "\n".join([_INTRODUCTION, *(_render_action(ACTION_TYPES[name]) for name in sorted(ACTION_TYPES))])


def _render_action(action_type: type[ReplayableAction]) -> str:
    kinds, keys = get_field_kinds(action_type), []
    for name, (hint, is_required) in get_step_keys(action_type).items():
        kind = _KIND_NAMES.get(kinds.get(name, FieldKind.INLINE))
        keys.append(f"- `{name}{'?' * (not is_required)}`: {_describe_type(hint)}{f' ({kind})' if kind else ''}\n")
    return f"## {action_type.action_name}\n\n{inspect.getdoc(action_type)}\n" + "\n" * bool(keys) + "".join(keys)


def _describe_type(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in (LOCATOR, LOCATOR_HINT, TEXT):
        return "text" if hint == TEXT else "locator"
    if origin is Union:
        return " or ".join(_describe_type(argument) for argument in arguments if argument is not type(None))
    if origin is Literal:
        return ", ".join(f"`{value}`" for value in arguments)
    if origin is tuple:
        return f"[{', '.join(map(_describe_type, arguments))}]"
    if origin in (list, dict, Mapping):
        return f"{'list' if origin is list else 'object'} of {_describe_type(arguments[-1])}"
    return _TYPE_NAMES[hint]


if __name__ == "__main__":
    print(render_reference(), end="")
