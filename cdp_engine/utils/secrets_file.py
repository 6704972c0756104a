"""Reading a dotenv file of secrets."""

import io
from pathlib import Path

lazy from dotenv.parser import parse_stream

from ..errors import InvalidInput


def read_secrets_file(path: Path) -> dict[str, str]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from error
    return parse_secrets(content, str(path))


def parse_secrets(content: bytes, file_name: str) -> dict[str, str]:
    """Values are not interpolated. A malformed line is an error: skipping it would leave its secret unprotected."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidInput(f"{file_name} is not UTF-8 text. Save it as UTF-8.") from None
    secrets = {}
    for entry in parse_stream(io.StringIO(text, newline=None)):
        if entry.error or (entry.key and entry.value is None):
            source = entry.original.string
            line_number = entry.original.line + source.removesuffix(source.lstrip()).count("\n")
            raise InvalidInput(f"line {line_number} of {file_name} is not NAME=value.")
        if entry.key and entry.value is not None:
            secrets[entry.key] = entry.value
    return secrets
