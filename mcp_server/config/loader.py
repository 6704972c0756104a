"""Merges the sources: a flag overrides a variable, and a variable overrides the config file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cdp_engine import InvalidInput
from cdp_engine.utils.validation import get_validation_problems

from .conflicts import check_conflicts
from .model import SECRET_FIELD_NAMES, Settings
from .sources import Source, read_arguments, read_config_file, read_environment
from .unsupported import UNSUPPORTED_OPTIONS

_DISABLED_VALUES: tuple[object, ...] = (False, "false", "0", [], {})


def load_settings(argv: Sequence[str], environ: Mapping[str, str]) -> Settings:
    """Read `argv` (without the program's name), `environ` and the config file that either names.

    Raises InvalidInput, naming the flag, variable or key, and SystemExit after --help or --version.
    """
    environment, arguments = read_environment(environ), read_arguments(argv)
    sources = [environment, arguments]
    values = _validate_source(environment) | _validate_source(arguments)
    if config_path := values.get("config"):
        config_file = read_config_file(config_path)
        sources.insert(0, config_file)
        values = _validate_source(config_file) | values

    settings = Settings.model_construct(**values)
    origins = {name: entry.origin for source in sources for name, entry in source.entries.items()}
    notices = [notice for source in sources for notice in source.notices] + check_conflicts(settings, origins)
    caps = [*settings.caps, "vision"] if settings.vision and "vision" not in settings.caps else settings.caps
    secret_files = _find_secret_files(sources, settings.config)
    return settings.model_copy(update={"notices": notices, "caps": caps, "secret_files": secret_files})


def _find_secret_files(sources: Sequence[Source], config_path: Path | None) -> list[Path]:
    """Each dotenv file that a source names, and the config file (the first source) if it holds a secret setting."""
    paths = [
        (source.base_directory / Path(entry.value).expanduser()).absolute()
        for source in sources
        if (entry := source.entries.get("secrets")) and isinstance(entry.value, str)
    ]
    return [*paths, config_path] if config_path and SECRET_FIELD_NAMES & sources[0].entries.keys() else paths


def _validate_source(source: Source) -> dict[str, Any]:
    """The parsed value of each setting that `source` sets."""
    raw_values = {}
    for name, (value, origin) in source.entries.items():
        if name not in UNSUPPORTED_OPTIONS:
            raw_values[name] = value
        elif value not in _DISABLED_VALUES:
            raise InvalidInput(f"{origin} is not supported. {UNSUPPORTED_OPTIONS[name].description}")
    try:
        settings = Settings.model_validate(raw_values, context={"base_directory": source.base_directory})
    except ValidationError as error:
        problem = get_validation_problems(error)[0]
        field_name, *inner_path = map(str, problem.location)
        location = source.entries[field_name].origin + (f" ({'.'.join(inner_path)})" if inner_path else "")
        raise InvalidInput(f"{location}: {problem.reason}.") from None
    return {name: getattr(settings, name) for name in raw_values}
