"""Fits text into a budget of UTF-8 bytes, with a notice of what was omitted."""

from collections.abc import Sequence

from cdp_engine.utils.text import get_byte_size, truncate_bytes

NOTICE_RESERVE = 120
"""The bytes that a truncation notice may take."""


def truncate_with_notice(text: str, budget: int, advice: str = "") -> str:
    """`advice` says how to get the omitted part."""
    if get_byte_size(text) <= budget:
        return text
    prefix = truncate_at_line(text, budget - NOTICE_RESERVE)
    return "\n".join(filter(None, [prefix, format_truncation_notice(len(text) - len(prefix), advice)]))


def truncate_at_line(text: str, budget: int) -> str:
    """The longest prefix within `budget`. It ends at a line break, unless that would drop half of it."""
    prefix = truncate_bytes(text, budget)
    line_end = prefix.rfind("\n")
    return prefix[:line_end] if line_end > len(prefix) // 2 else prefix


def format_truncation_notice(omitted_length: int, advice: str) -> str:
    return f"… {omitted_length} more characters. {advice}".rstrip()


def format_log_tail(lines: Sequence[str], budget: int | None, dropped_count: int) -> str:
    """As many of the last `lines` as fit `budget`. `dropped_count` older entries have already left the log."""
    start = 0
    if budget is not None:
        start, remaining_size = len(lines), budget - NOTICE_RESERVE
        while start and (remaining_size := remaining_size - get_byte_size(lines[start - 1]) - 1) >= 0:
            start -= 1
    notices = [f"… {dropped_count} older entries are no longer kept."] if dropped_count else []
    if start:
        notices.append(f"… {start} earlier entries. Pass filename to get them.")
    return "\n".join([*notices, *lines[start:]])
