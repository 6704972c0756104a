import pytest

from cdp_engine.network.header_masking import mask_header_value
from cdp_engine.utils.redaction import MASK


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("Authorization", "Bearer abc.def", "Bearer *"),
        ("Authorization", "abc123", "*"),
        ("proxy-authorization", 'Digest username="ann", response="1f"', "Digest *"),
        ("Cookie", "sid=a=b; theme=dark", "sid=*; theme=*"),
        ("Set-Cookie", "sid=abc; Path=/; HttpOnly\nid=7", "sid=*; Path=/; HttpOnly\nid=*"),
        ("X-Api-Key", "abc 123", "*"),
        ("X-CSRFToken", "abc123", "*"),
        ("X-Upstream", "Bearer abc123", "Bearer *"),
        ("WWW-Authenticate", "Basic realm=club", "Basic realm=club"),
        ("Access-Control-Allow-Credentials", "true", "true"),
        ("Keep-Alive", "timeout=5", "timeout=5"),
    ],
)
def test_only_the_credential_in_a_header_is_masked(name, value, expected):
    assert mask_header_value(name, value) == expected.replace("*", MASK)
