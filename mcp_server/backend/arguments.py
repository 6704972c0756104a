"""The base classes and field types of the tools' arguments."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

MAX_STRING_LENGTH = 1_000_000

LEGACY_PARAMETER_NAMES = {"ref": "target", "startRef": "startTarget", "endRef": "endTarget"}
"""The names in earlier versions of playwright-mcp, which are still accepted."""

Target = Annotated[str, Field(description="Ref from a reply, or a unique selector")]
OptionalTarget = Annotated[str | None, Field(description="Ref or selector")]
FileName = Annotated[str | None, Field(description="Save to this file instead")]
MouseButton = Literal["left", "right", "middle"]
ControlType = Literal["textbox", "checkbox", "radio", "combobox", "slider"]
ControlValue = Annotated[
    str | bool | int | float,
    AfterValidator(lambda value: value if isinstance(value, str) else str(value).lower()),
    Field(description='Text, an option\'s label, or "true" or "false"'),
]
"""Clients also send true and 5 for "true" and "5". After validation it is a str."""


class Args(BaseModel):
    """Fields are declared in snake case, and passed in camel case."""

    model_config = ConfigDict(
        extra="forbid",
        alias_generator=to_camel,
        str_max_length=MAX_STRING_LENGTH,
        allow_inf_nan=False,
        defer_build=True,
    )

    accepts_null: ClassVar[bool] = False
    """If false, a null argument counts as omitted, which is how some clients mean it."""

    @model_validator(mode="before")
    @classmethod
    def _normalize_arguments(cls, arguments: Any) -> Any:
        if not isinstance(arguments, dict):
            return arguments
        renamed = {new: arguments[old] for old, new in LEGACY_PARAMETER_NAMES.items() if old in arguments}
        others = {name: value for name, value in arguments.items() if name not in LEGACY_PARAMETER_NAMES}
        return renamed | {name: value for name, value in others.items() if value is not None or cls.accepts_null}


class PageArgs(Args):
    tab: str | None = None


class ElementArgs(PageArgs):
    element: str | None = None
    target: Target
