"""Hypothesis strategies for text that needs escaping."""

from hypothesis import strategies as st

PIECES = [
    *"'\"`\\/\n\r\t\0\u2028\x85\u202e\ue000(){}[],.:=$ é亀😀a",
    "```",
    "[ref=e1]",
    "${x}",
    "\\n",
    "\\u0041",
    " >> ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=10)
