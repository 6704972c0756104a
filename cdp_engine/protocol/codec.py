"""CDP messages to and from bytes."""

import json
import re
from typing import Any

import orjson

from ..utils.garbage_collection import pause_gc

# Group 1 skips escaped backslashes and surrogate pairs, so that only lone surrogates are replaced.
_SURROGATE_ESCAPE = re.compile(rb"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")


def encode(message: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(message)
    except TypeError:  # orjson rejects lone surrogates, which Chromium accepts when escaped.
        return json.dumps(message).encode()


def decode(raw: bytes) -> Any:
    """Parse a message. A lone surrogate, which page text can hold, becomes U+FFFD."""
    with pause_gc():
        try:
            return orjson.loads(raw)
        except orjson.JSONDecodeError:
            return orjson.loads(_SURROGATE_ESCAPE.sub(lambda match: match[1] or rb"\ufffd", raw))


class NulFraming:
    """Splits the pipe's byte stream into messages, each of which ends in a NUL."""

    def __init__(self) -> None:
        self._partial_chunks: list[bytes] = []

    def feed(self, chunk: bytes) -> list[bytes]:
        *messages, rest = chunk.split(b"\0")
        if messages and self._partial_chunks:
            messages[0] = b"".join([*self._partial_chunks, messages[0]])
            self._partial_chunks.clear()
        if rest:
            self._partial_chunks.append(rest)
        return messages
