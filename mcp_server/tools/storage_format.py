"""How cookies and web storage items appear in a response."""

from cdp_engine.utils.text import to_single_line, truncate

from ..backend.tool_context import ToolContext

MAX_LISTED_LENGTH = 200


def format_item(context: ToolContext, name: str, value: str, max_value_length: int | None = None) -> str:
    name, value = truncate(context.redact(name), MAX_LISTED_LENGTH), context.redact.redact_field(name, value)
    return to_single_line(f"- {name}={truncate(value, max_value_length) if max_value_length else value}")


def quote_name(context: ToolContext, name: str) -> str:
    return context.quote_untrusted(name, 100)
