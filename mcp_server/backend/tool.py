"""A tool is a record. The listing, argument validation and the docs all read it."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, get_type_hints

from pydantic import ValidationError

from cdp_engine import EngineError, InvalidInput
from cdp_engine.utils.text import to_single_line, truncate
from cdp_engine.utils.validation import get_validation_problems

from .arguments import Args, PageArgs
from .response import Response
from .tool_context import ToolContext

_MAX_REPORTED_PROBLEM_COUNT = 5
_SCHEMA_KEYWORDS = ("type", "description", "enum", "required")

type Handler[ArgsType: Args] = Callable[[ToolContext, ArgsType, Response], Awaitable[None]]


class Effect(Enum):
    READ_ONLY = auto()
    ACTION = auto()
    """It acts on a page. Its response includes the page's changes, even after a failure."""
    MUTATION = auto()
    """It changes something else, such as tabs, storage or files."""


class NestedToolError(EngineError):
    """A tool that another tool ran has failed. `__cause__` is its error."""


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    description: str
    args_type: type[Args]
    effect: Effect
    capability: str | None
    """The value of --caps that enables it. None if it is always enabled."""
    handler: Handler[Any]

    @property
    def parameter_names(self) -> list[str]:
        return [field.alias or name for name, field in self.args_type.model_fields.items()]

    def get_input_schema(self) -> dict[str, Any]:
        schema = self.args_type.model_json_schema()
        schema.pop("description", None)
        return _simplify_schema(schema, schema.get("$defs", {}))

    def parse_arguments(self, arguments: dict[str, Any]) -> Args:
        try:
            return self.args_type.model_validate(arguments)
        except ValidationError as error:
            problems = "; ".join(map(str, get_validation_problems(error)[:_MAX_REPORTED_PROBLEM_COUNT]))
            names = ", ".join(self.parameter_names) or "no arguments"
            raise InvalidInput(f"{to_single_line(truncate(problems, 500))}. {self.name} takes {names}.") from None

    async def run(self, context: ToolContext, args: Args, response: Response) -> None:
        # In a batch, the tree that an earlier action read may be out of date after this tool.
        if self.effect is Effect.ACTION or response.includes_changes:
            response.include_changes()
        with context.use_tab_id(args.tab if isinstance(args, PageArgs) else None):
            await self.handler(context, args, response)


def tool[ArgsType: Args](effect: Effect, capability: str | None = None) -> Callable[[Handler[ArgsType]], Tool]:
    """Declare a tool. The handler's name, docstring and `args` annotation give its name, description and arguments."""

    def create_tool(handler: Handler[ArgsType]) -> Tool:
        args_type = list(get_type_hints(handler).values())[1]
        description = " ".join((inspect.getdoc(handler) or "").split())
        return Tool(handler.__name__, description, args_type, effect, capability, handler)

    return create_tool


def _simplify_schema(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Inline references and reduce each union to its first member, as some clients reject both. Titles cost tokens."""
    schema = dict(schema)
    if reference := schema.pop("$ref", None):
        schema = definitions[reference.rpartition("/")[2]] | schema
    if members := schema.pop("anyOf", None):
        return _simplify_schema(members[0] | schema, definitions)
    simplified = {keyword: schema[keyword] for keyword in _SCHEMA_KEYWORDS if keyword in schema}
    if "items" in schema:
        simplified["items"] = _simplify_schema(schema["items"], definitions)
    if "properties" in schema:
        properties = schema["properties"].items()
        simplified["properties"] = {name: _simplify_schema(item, definitions) for name, item in properties}
    return simplified
