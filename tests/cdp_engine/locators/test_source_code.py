"""Generated literals evaluate to their values in both languages."""

import ast
import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings

from cdp_engine.locators.source_code import to_literal
from cdp_engine.utils.text_match import Pattern
from tests.cdp_engine.locators.strategies import texts


@settings(max_examples=150)
@given(texts)
def test_python_literal_evaluates_to_the_text(text):
    assert ast.literal_eval(to_literal(text, "python")) == text
    pattern = ast.parse(to_literal(Pattern(text), "python"), mode="eval").body
    assert [argument.value for argument in pattern.args] == [text]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed.")
def test_typescript_literal_evaluates_to_the_text():
    samples = []

    @settings(max_examples=150)
    @given(texts)
    def collect(text):
        samples.append(text)

    collect()
    escaped = [
        "".join(f"\\{character}" if character in "\\^$.*+?()[]{}|" else character for character in text)
        for text in samples
    ]
    pairs = ", ".join(
        f"[{to_literal(text, 'typescript')}, {to_literal(Pattern(f'^{source}$'), 'typescript')}]"
        for text, source in zip(samples, escaped, strict=True)
    )
    script = f"console.log(JSON.stringify([{pairs}].map(([text, pattern]) => pattern.test(text) && text)))"
    assert (
        json.loads(subprocess.run(["node"], input=script.encode(), capture_output=True, check=True).stdout) == samples
    )
