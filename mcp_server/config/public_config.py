"""The settings in the shape of a config file, with secrets masked, for showing to a client."""

from typing import Any

from pydantic.alias_generators import to_camel

from .model import OPTIONS, SECRET_FIELD_NAMES, Settings
from .value_types import to_milliseconds

_MASK = "<hidden>"


def get_public_config(settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for name, value in settings.model_dump(include=set(OPTIONS) - {"vision"}, warnings=False).items():
        if value is not None and value not in ([], {}):
            *section_names, key = (OPTIONS[name].keys or to_camel(name)).split()[0].split(".")
            section = config
            for section_name in section_names:
                section = section.setdefault(section_name, {})
            section[key] = _to_public_value(name, value)
    return config


def _to_public_value(name: str, value: Any) -> Any:
    if name in SECRET_FIELD_NAMES:
        return _MASK
    if name == "launch_args":  # A switch's value may be an API key, or a URL with a password.
        return [switch if "=" not in switch else f"{switch.partition('=')[0]}={_MASK}" for switch in value]
    if name == "viewport_size":
        return dict(zip(("width", "height"), value, strict=True))
    return to_milliseconds(value) if "timeout" in name else value
