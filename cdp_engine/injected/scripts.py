"""The scripts that are sent to the browser. Each is bundled from js/ at its first use."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from .bundler import Bundle, link_modules
from .call import InjectedCall

_MODULE_DIRECTORY = Path(__file__).with_name("js")

INSTALLED_API_EXPRESSION = "globalThis.__engine?.document === document && __engine"
"""The object with the functions of `api` in an isolated world, or false. A window can outlive its first document."""

BLOCK_SERVICE_WORKERS_SCRIPT = """if (globalThis.ServiceWorkerContainer)
  ServiceWorkerContainer.prototype.register = async () => console.warn('Service workers are blocked.')"""


@cache
def get_bundle(entry_path: str) -> Bundle:
    return link_modules(entry_path, lambda path: (_MODULE_DIRECTORY / path).read_text(encoding="utf-8"))


def get_main_world_script() -> str:
    return get_bundle("main_world.js").expression


def get_isolated_world_script() -> str:
    """Like `INSTALLED_API_EXPRESSION`, but installs the object if it is missing."""
    exports = get_bundle("isolated_world.js").expression
    return f"{INSTALLED_API_EXPRESSION} || (globalThis.__engine = Object.assign({exports}, {{ document }}))"


def build_copy_value_function() -> str:
    """A function declaration that returns a copy of `this` whose content deep serialization can read."""
    return f"function () {{ return {_get_standalone_export('copy_value.js', 'copyValue')}(this) }}"


def build_file_input_expression() -> str:
    """Creates a detached input for several files."""
    return f"{_get_standalone_export('file_probe.js', 'createFileInput')}()"


def build_describe_files_function(sample_size: int) -> str:
    """A function declaration that resolves with the `size`, `mtime` and `sample` of each file of the input `this`."""
    return f"function () {{ return {_get_standalone_export('file_probe.js', 'describeFiles')}(this, {sample_size}) }}"


def build_websocket_guard_script(patterns: list[tuple[str, bool]]) -> str:
    """For a shared worker, whose WebSockets ignore emulated network conditions. See `OriginPolicy.get_url_patterns`."""
    return f"{_get_standalone_export('websocket_guard.js', 'installWebSocketGuard')}({json.dumps(patterns)})"


def build_indexed_db_expression(call: InjectedCall[Any]) -> str:
    """`call` is from `indexed_db_api`. The expression gives a promise, which rejects with a string."""
    # JSON.parse, because an object literal would treat the key "__proto__" as the prototype.
    arguments = f"...JSON.parse({json.dumps(json.dumps(call.arguments))})"
    # A DOMException's description has no name.
    reject = "error => Promise.reject(error.name === 'Error' ? error.message : String(error))"
    return f"{_get_standalone_export('indexed_db.js', call.function_name)}({arguments}).catch({reject})"


def _get_standalone_export(file_name: str, export_name: str) -> str:
    return f"{get_bundle(f'standalone/{file_name}').expression}.{export_name}"
