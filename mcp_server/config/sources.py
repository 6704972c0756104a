"""Reads the command line, the environment and the config file into raw values, each with its origin."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
lazy import difflib

import click

from cdp_engine import InvalidInput

from .model import OPTIONS
from .option import VARIABLE_PREFIX
from .unsupported import UNSUPPORTED_OPTIONS

_ALL_OPTIONS = OPTIONS | UNSUPPORTED_OPTIONS
_FIELDS_BY_VARIABLE = {option.variable: name for name, option in _ALL_OPTIONS.items() if option.variable}
_FIELDS_BY_KEY = {key: name for name, option in _ALL_OPTIONS.items() for key in option.keys.split()}
_NPX_ARGUMENT = re.compile(r"-y|--yes|@playwright/mcp(@.*)?")


class Entry(NamedTuple):
    value: Any
    origin: str
    """The flag, variable or key, as the user wrote it."""


class Source(NamedTuple):
    entries: dict[str, Entry]
    notices: Sequence[str] = ()
    base_directory: Path = Path()
    """What its relative paths are resolved against."""


def read_arguments(argv: Sequence[str]) -> Source:
    """Exits after printing, when asked for --help or --version."""
    npx_arguments = [argument for argument in argv if _NPX_ARGUMENT.fullmatch(argument)]
    arguments = list(_repeat_multi_value_flags([argument for argument in argv if argument not in npx_arguments]))
    try:
        context = _create_command().make_context("cdp-engine-mcp", arguments)
    except click.exceptions.Exit as exit_request:
        raise SystemExit(exit_request.exit_code) from None
    except click.UsageError as error:
        raise InvalidInput(f"{error.format_message()} See --help.") from error
    entries = {
        name: Entry(list(value) if isinstance(value, tuple) else value, _ALL_OPTIONS[name].flag or name)
        for name, value in context.params.items()
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE and value != ""
    }
    if context.args and entries.keys().isdisjoint(UNSUPPORTED_OPTIONS):
        raise InvalidInput(f"The argument {context.args[0]!r} belongs to no flag. See --help.")
    return Source(
        entries,
        [f"Dropped {' '.join(npx_arguments)} from the arguments: only npx needs that."] if npx_arguments else [],
    )


def read_environment(environ: Mapping[str, str]) -> Source:
    texts = {variable: text.strip() for variable, text in environ.items() if text.strip()}
    entries = {
        name: Entry(texts[variable], variable) for variable, name in _FIELDS_BY_VARIABLE.items() if variable in texts
    }
    unknown_variables = [
        variable for variable in texts if variable.startswith(VARIABLE_PREFIX) and variable not in _FIELDS_BY_VARIABLE
    ]
    notices = [
        f"{name} is no setting and has no effect.{_format_suggestion(name, _FIELDS_BY_VARIABLE)}"
        for name in unknown_variables
    ]
    return Source(entries, notices)


def read_config_file(path: Path) -> Source:
    try:
        config = json.loads(path.read_bytes())
    except OSError as error:
        raise InvalidInput(f"The config file {path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        advice = " Rewrite its INI lines as JSON." if path.suffix == ".ini" else ""
        raise InvalidInput(f"The config file {path} is not valid JSON: {error}.{advice}") from error
    values_by_key = dict(_flatten_section(config, "", path))
    # In the order of declaration, so that a channel overrides a browser name, whatever their order in the file.
    entries = {
        name: Entry(values_by_key[key], f"{key} in {path}")
        for key, name in _FIELDS_BY_KEY.items()
        if key in values_by_key
    }
    return Source(entries, base_directory=path.resolve().parent)


def _flatten_section(section: Any, prefix: str, path: Path) -> Iterator[tuple[str, Any]]:
    if not isinstance(section, dict):
        raise InvalidInput(f"{prefix.rstrip('.') or 'The top level'} in {path} must be a JSON object.")
    for name, value in section.items():
        key = prefix + name
        if value is None or key == "$schema":
            continue
        if key in _FIELDS_BY_KEY:
            yield key, value
        elif any(known_key.startswith(f"{key}.") for known_key in _FIELDS_BY_KEY):
            yield from _flatten_section(value, f"{key}.", path)
        else:
            siblings = {
                known_key.removeprefix(prefix).partition(".")[0]
                for known_key in _FIELDS_BY_KEY
                if known_key.startswith(prefix)
            }
            advice = _format_suggestion(name, siblings) or " Remove it."
            raise InvalidInput(f"{key} in {path} is not supported.{advice}")


def _format_suggestion(name: str, candidates: Iterable[str]) -> str:
    matches = difflib.get_close_matches(name, list(candidates), 1, cutoff=0.85)
    return f" Did you mean {matches[0]}?" if matches else ""


def _repeat_multi_value_flags(arguments: Sequence[str]) -> Iterator[str]:
    """Turn `--flag a b`, which playwright-mcp takes and click does not, into `--flag a --flag b`."""
    repeatable = {option.flag for option in _ALL_OPTIONS.values() if option.arity == "many"}
    flag, has_value = "", False
    for argument in arguments:
        if argument.startswith("-"):
            flag, equals, _ = argument.partition("=")
            has_value = bool(equals)
        else:
            if has_value and flag in repeatable:
                yield flag
            has_value = True
        yield argument


def _create_command() -> click.Command:
    options: list[click.Parameter] = [
        click.Option(
            [option.flag, name],
            help=option.description,
            is_flag=option.arity == "switch" or None,
            multiple=option.arity == "many",
            hidden=name in UNSUPPORTED_OPTIONS,
        )
        for name, option in _ALL_OPTIONS.items()
        if option.flag
    ]
    command = click.Command(
        None,
        params=options,
        help="An MCP server that drives Chromium, and takes playwright-mcp's flags, variables and config file.",
        # A stray argument may belong to an unsupported flag, whose reason is the better message.
        context_settings={"help_option_names": ["-h", "--help"], "allow_extra_args": True},
    )
    return click.version_option(None, "-V", "--version", package_name="cdp-engine")(command)
