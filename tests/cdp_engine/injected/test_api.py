"""The typed facades agree with the JavaScript that they call."""

import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

from cdp_engine import injected
from cdp_engine.injected import api, indexed_db_api
from cdp_engine.injected.scripts import get_bundle
from cdp_engine.snapshot.ax_node import DomMetadata

MODULE_DIRECTORY = Path(injected.__file__).with_name("js")
FACADES = pytest.mark.parametrize(
    ("facade", "entry_path"), [(api, "isolated_world.js"), (indexed_db_api, "standalone/indexed_db.js")]
)


def build_calls(facade):
    """Maps each function of `facade` to its call, in which each argument is the name of its parameter."""
    calls = {}
    for _, function in inspect.getmembers(facade, inspect.isfunction):
        if function.__module__ != facade.__name__:
            continue
        parameters = inspect.signature(function).parameters.values()
        positional = [parameter.name for parameter in parameters if parameter.kind is not parameter.KEYWORD_ONLY]
        keywords = {parameter.name: parameter.name for parameter in parameters if parameter.name not in positional}
        calls[function] = function(*positional, **keywords)
    return calls


def to_camel_case(name):
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def find_definition(source, name):
    """The parameter list and the first line of the top-level function `name`."""
    function = rf"^(?:async )?function {name}\((.*?)\) \{{$"
    arrow_function = rf"^const {name} = \(?(.*?)\)? =>"
    match = re.search(f"{function}|{arrow_function}", source, re.MULTILINE)
    return match[1] or match[2] or "", match[0]


@FACADES
def test_facade_has_one_function_for_each_export(facade, entry_path):
    calls = build_calls(facade)
    assert sorted(call.function_name for call in calls.values()) == sorted(get_bundle(entry_path).export_names)
    assert all(call.function_name == to_camel_case(function.__name__) for function, call in calls.items())


@FACADES
def test_calls_match_the_javascript_signatures(facade, entry_path):
    for function, call in build_calls(facade).items():
        parameters, declaration = find_definition(get_bundle(entry_path).expression, call.function_name)
        assert call.arguments == tuple(inspect.signature(function).parameters), call.function_name
        assert len(call.arguments) == len(re.findall(r"\w+", parameters)), call.function_name
        assert call.awaits_promise or not declaration.startswith("async"), call.function_name


def test_metadata_keys_are_fields_of_dom_metadata():
    source = "\n".join(path.read_text(encoding="utf-8") for path in (MODULE_DIRECTORY / "scan").glob("*.js"))
    keys = set(re.findall(r"\b([a-z]+(?:_[a-z]+)+)(?::|', 'aria-)", source))
    assert "suppressed_states" in keys
    assert keys <= {field.name for field in fields(DomMetadata)}


def test_every_module_is_bundled():
    entry_paths = [*MODULE_DIRECTORY.glob("*.js"), *MODULE_DIRECTORY.glob("standalone/*.js")]
    scripts = "\n".join(get_bundle(path.relative_to(MODULE_DIRECTORY).as_posix()).expression for path in entry_paths)
    module_paths = {path.relative_to(MODULE_DIRECTORY).as_posix() for path in MODULE_DIRECTORY.rglob("*.js")}
    assert set(re.findall(r"^let \$module\d+; \{ // (.+)$", scripts, re.MULTILINE)) == module_paths
