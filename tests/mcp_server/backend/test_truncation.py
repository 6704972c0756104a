from mcp_server.backend.truncation import format_log_tail, truncate_with_notice


def test_text_is_truncated_at_a_line_break_with_the_omitted_length():
    text = "\n".join(["語" * 10] * 20)
    assert truncate_with_notice(text, len(text.encode())) == text
    assert truncate_with_notice(text, 200, "Ask again.") == f"{text[:21]}\n… 198 more characters. Ask again."


def test_a_log_keeps_its_last_lines_and_counts_the_others():
    lines = [f"Entry {index:03}" for index in range(100)]
    assert format_log_tail(lines, None, 0).splitlines() == lines
    assert format_log_tail(lines, 140, 7).splitlines() == [
        "… 7 older entries are no longer kept.",
        "… 98 earlier entries. Pass filename to get them.",
        "Entry 098",
        "Entry 099",
    ]
