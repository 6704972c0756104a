"""Pagination of a long text within a byte budget."""

from ..errors import InvalidInput
from .text import get_byte_size, to_block_quote, truncate_bytes

_FOOTER_BYTES = 100


def paginate_text(text: str, offset: int, budget: int) -> str:
    """Return as much of `text` from `offset` as fits in `budget` bytes, as a block quote, with the next offset."""
    if offset and offset >= len(text):
        raise InvalidInput(f"The offset is past the end: the text has {len(text)} characters.")
    max_bytes = budget - _FOOTER_BYTES
    chunk = truncate_bytes(text[offset:], max_bytes)
    while (excess_bytes := get_byte_size(to_block_quote(chunk)) - max_bytes) > 0:
        chunk = chunk[: -(excess_bytes // 4 + 1)]
    if offset + len(chunk) == len(text):
        return to_block_quote(chunk) or "There is no text."
    if (line_end := chunk.rfind("\n")) > len(chunk) // 2:
        chunk = chunk[: line_end + 1]
    next_offset = offset + len(chunk)
    return f"{to_block_quote(chunk)}\n… {len(text) - next_offset} more characters. Go on with offset {next_offset}."
