"""A setting's names in each of its sources: the command line, the environment and the config file."""

from dataclasses import dataclass, replace
from typing import Literal, Self

VARIABLE_PREFIX = "PLAYWRIGHT_MCP_"
_DERIVED = "(derived from the field's name)"


@dataclass(frozen=True)
class Option:
    description: str
    keys: str = ""
    """Dotted paths in the config file, separated by spaces."""
    flag: str | None = _DERIVED
    variable: str | None = _DERIVED
    arity: Literal["switch", "one", "many"] = "one"

    def derive_names(self, field_name: str) -> Self:
        """Fill in `flag` and `variable`, unless they were given."""
        return replace(
            self,
            flag="--" + field_name.replace("_", "-") if self.flag == _DERIVED else self.flag,
            variable=VARIABLE_PREFIX + field_name.upper() if self.variable == _DERIVED else self.variable,
        )


@dataclass(frozen=True)
class Switch(Option):
    """An option whose flag takes no value."""

    arity: Literal["switch"] = "switch"


@dataclass(frozen=True)
class ConfigKey(Option):
    """An option that only the config file can set."""

    flag: None = None
    variable: None = None
