import pytest

from cdp_engine import InvalidInput
from cdp_engine.utils.secrets_file import parse_secrets


def test_a_bom_and_crlf_are_accepted_and_values_are_not_interpolated():
    content = '\ufeffUSER=ann\r\n# comment\r\nKEY="${USER}\r\nx"\r\n'.encode()
    assert parse_secrets(content, ".env") == {"USER": "ann", "KEY": "${USER}\nx"}


@pytest.mark.parametrize(
    ("content", "message"), [(b"A=1\n\nprivate\n", "line 3 of .env is not NAME=value"), (b"A=\xff", "not UTF-8")]
)
def test_invalid_content_is_rejected_without_being_quoted(content, message):
    with pytest.raises(InvalidInput, match=message) as raised:
        parse_secrets(content, ".env")
    assert "private" not in str(raised.value)
