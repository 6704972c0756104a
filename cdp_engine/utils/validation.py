"""Pydantic's validation errors, in a form that never quotes the value, which may be a secret."""

from typing import NamedTuple

lazy from pydantic import ValidationError

_REASONS = {"missing": "is required", "extra_forbidden": "is unknown", "model_type": "should be an object"}


class ValidationProblem(NamedTuple):
    location: tuple[str | int, ...]
    reason: str
    """It has no final period."""

    @property
    def path(self) -> str:
        """Such as `cookies[0].name`. Empty for the whole value."""
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.location).lstrip(".")

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}" if self.location else self.reason


def get_validation_problems(error: ValidationError) -> list[ValidationProblem]:
    """Raise the error built from these `from None`, since pydantic's own message quotes the value."""
    return [
        ValidationProblem(
            # Pydantic adds the name of a union's member, such as `str` or `list[str]`, to the location.
            tuple(part for part in problem["loc"] if part != "str" and "[" not in str(part)),
            _REASONS.get(problem["type"])
            or problem["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip("."),
        )
        for problem in error.errors()
    ]
