import pytest

from cdp_engine.utils.origins import Origin, get_origin_prefix, parse_origin, serialize_origin


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTPS://ann:secret@Example.com./path", Origin("https", "example.com", 443)),
        ("ws://[::ffff:7f00:1]:081", Origin("http", "127.0.0.1", 81)),
        ("http://example.com:port/", None),
        ("about:blank", None),
    ],
)
def test_parse_origin(url, expected):
    assert parse_origin(url) == expected


@pytest.mark.parametrize(
    ("url", "expected_prefix", "expected_origin"),
    [
        ("HTTPS://ann:secret@Example.com:443/a@b", "HTTPS://ann:secret@Example.com:443", "https://example.com"),
        ("http://example.com.:443?query", "http://example.com.:443", "http://example.com.:443"),
        ("http://[::1]:8080#hash", "http://[::1]:8080", "http://[::1]:8080"),
        ("blob:https://example.com/id", "", ""),
    ],
)
def test_prefix_and_serialization(url, expected_prefix, expected_origin):
    assert get_origin_prefix(url) == expected_prefix
    assert serialize_origin(url) == expected_origin
