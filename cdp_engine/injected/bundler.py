"""Links ES modules into one classic script, since CDP evaluates no modules.

Each module becomes a block, so its top-level names stay private. Only these forms are supported, at the start of a
line and with a relative path in single quotes:

    import './a.js';
    import { a, b } from './a.js';
    export { a, b } from './a.js';
    export const a = ...    (one name for each statement)
    export function a, export async function a, export function* a, export class A

An import copies a value, so there is no `export let`: a module exposes its state through functions. A template literal
must end on the line on which it starts, because comment lines and indentation are removed.
"""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field

_NAME = r"[A-Za-z_$][\w$]*"
_DEPENDENCY = re.compile(
    rf"^(?:import|(?P<keyword>import|export) \{{\s*(?P<names>{_NAME}(?:,\s*{_NAME})*),?\s*\}} from)"
    r" '(?P<path>\.\.?/[^']+)';$",
    re.MULTILINE,
)
_EXPORTED_DECLARATION = re.compile(rf"^export (?=(?:const|class|(?:async )?function\*?) ({_NAME}))", re.MULTILINE)
_MODULE_SYNTAX = re.compile(r"^\s*(?:import|export)\b.*|\bimport\s*[(.].*", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^[ \t]*(?://.*|/\*(?:(?!\*/)[\s\S])*\*/)$", re.MULTILINE)


class BundleError(Exception):
    """A module is missing, uses unsupported syntax, imports a name that is not exported, or is in an import cycle."""


@dataclass(frozen=True)
class Bundle:
    expression: str
    """Evaluates the modules, and gives an object with the entry module's exports."""
    export_names: tuple[str, ...]


@dataclass
class _Module:
    variable: str
    """Holds the object with its exports."""
    export_names: list[str] = field(default_factory=list)


def link_modules(entry_path: str, read_source: Callable[[str], str]) -> Bundle:
    """Modules are evaluated once each and in the standard order: a module's dependencies first, as it lists them.

    `read_source` takes a normalized POSIX path, and raises FileNotFoundError if there is no such module.
    """
    linker = _Linker(read_source)
    entry = linker.link(entry_path, ())
    lines = ["(function () {", "'use strict';", *linker.blocks, f"return {entry.variable};", "})()"]
    return Bundle("\n".join(lines), tuple(entry.export_names))


class _Linker:
    def __init__(self, read_source: Callable[[str], str]) -> None:
        self.blocks: list[str] = []
        self._read_source = read_source
        self._modules: dict[str, _Module] = {}

    def link(self, path: str, importers: tuple[str, ...]) -> _Module:
        if path in importers:
            raise BundleError(f"Import cycle: {' -> '.join([*importers[importers.index(path) :], path])}")
        if path in self._modules:
            return self._modules[path]
        source = _COMMENT_LINE.sub("", self._read_module(path, importers))
        module = self._modules[path] = _Module(f"$module{len(self._modules)}")
        bindings, properties = [], []
        for statement in _DEPENDENCY.finditer(source):
            dependency_path = posixpath.normpath(posixpath.join(posixpath.dirname(path), statement["path"]))
            dependency = self.link(dependency_path, (*importers, path))
            names = re.findall(_NAME, statement["names"] or "")
            if missing_names := [name for name in names if name not in dependency.export_names]:
                raise BundleError(f"{path} imports {', '.join(missing_names)}, which {dependency_path} does not export")
            if statement["keyword"] == "import":
                bindings.append(f"const {{ {', '.join(names)} }} = {dependency.variable};")
            else:
                module.export_names += names
                properties += [f"{name}: {dependency.variable}.{name}" for name in names]
        declared_names = _EXPORTED_DECLARATION.findall(source)
        module.export_names += declared_names
        if duplicate_names := {name for name in module.export_names if module.export_names.count(name) > 1}:
            raise BundleError(f"{path} exports {', '.join(sorted(duplicate_names))} more than once")
        body = _get_body_lines(path, _EXPORTED_DECLARATION.sub("", _DEPENDENCY.sub("", source)))
        # The leading semicolon ends a last statement that has none.
        exports = f";{module.variable} = {{ {', '.join([*properties, *declared_names])} }};"
        self.blocks.append("\n".join([f"let {module.variable}; {{ // {path}", *bindings, *body, exports, "}"]))
        return module

    def _read_module(self, path: str, importers: tuple[str, ...]) -> str:
        try:
            return self._read_source(path)
        except FileNotFoundError:
            suffix = f", which {importers[-1]} imports" if importers else ""
            raise BundleError(f"There is no module {path}{suffix}") from None


def _get_body_lines(path: str, body: str) -> list[str]:
    if statement := _MODULE_SYNTAX.search(body):
        raise BundleError(f"{path} has an unsupported import or export: {statement[0].strip()}")
    lines = [line for line in map(str.strip, body.split("\n")) if line]
    if unterminated_line := next((line for line in lines if line.count("`") % 2), None):
        raise BundleError(f"{path} has a template literal that spans lines: {unterminated_line}")
    return lines
