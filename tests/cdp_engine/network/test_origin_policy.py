"""Origin rules, with no browser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdp_engine import InvalidInput
from cdp_engine.network.origin_policy import OriginPolicy

hosts = st.from_regex(r"[a-z][a-z0-9]{0,5}(\.[a-z][a-z0-9]{0,5}){0,2}", fullmatch=True)
schemes = st.sampled_from(["http", "https"])
ports = st.integers(1, 65535)


def is_allowed(rule, url):
    return OriginPolicy(allowed=[rule]).get_block_reason(url) is None


def is_blocked(rule, url):
    return OriginPolicy(blocked=[rule]).get_block_reason(url) is not None


@pytest.mark.parametrize(
    ("rule", "url", "matches"),
    [
        ("https://example.com", "https://example.com:443/a", True),
        ("https://example.com", "wss://example.com/a", True),
        ("https://example.com", "http://example.com/", False),
        ("https://example.com", "https://example.com:8443/", False),
        ("https://example.com", "https://www.example.com/", False),
        ("http://localhost:*", "http://localhost:3000/", True),
        ("example.com:8080", "https://example.com:8080/", True),
        ("*.example.com", "https://a.b.example.com/", True),
        ("*.example.com", "https://example.com/", False),
        ("*.example.com", "https://badexample.com/", False),
        ("https://bücher.example", "https://xn--bcher-kva.example/", True),
        ("http://[0:0::1]:81", "http://[::1]:81/", True),
        ("http://127.0.0.1", "http://[::ffff:7f00:1]/", True),
    ],
)
def test_rule_syntax(rule, url, matches):
    assert is_allowed(rule, url) == is_blocked(rule, url) == matches


def test_a_bare_host_blocks_every_port_but_allows_only_the_default_ones():
    assert is_blocked("example.com", "http://example.com:81/")
    assert not is_allowed("example.com", "http://example.com:81/")
    assert is_allowed("example.com", "http://example.com/")


def test_blocked_takes_precedence_and_local_schemes_are_exempt():
    policy = OriginPolicy(["*.example.com"], ["ads.example.com"])
    assert policy.get_block_reason("https://ads.example.com/") == "blocked_origins has ads.example.com"
    assert policy.get_block_reason("data:text/html,x") is policy.get_block_reason("about:blank") is None


def test_a_block_reason_uses_the_configured_option_name():
    policy = OriginPolicy(["a.example"], ["b.example"], get_option_name=str.upper)
    assert policy.get_block_reason("https://b.example/") == "BLOCKED_ORIGINS has b.example"
    assert policy.get_block_reason("https://c.example/") == "ALLOWED_ORIGINS has only a.example"


@pytest.mark.parametrize(
    "entry",
    ["", "http://", "ftp://a.example", "a.example/path", "a.example,b.example", "a b", "ex*.example", "a.example:0",
     "a.example:70000", "a.example:x", "user@a.example", "127.1", "0x7f.0.0.1", "[::g]", "*.1.2", "a..b",
     "faß.example"],
)  # fmt: skip
def test_a_malformed_rule_is_rejected(entry):
    with pytest.raises(InvalidInput, match="malformed"):
        OriginPolicy(blocked=[entry])


@settings(max_examples=150)
@given(schemes, hosts, ports, st.text(max_size=20), st.sampled_from("/?#\\"))
def test_spelling_and_path_do_not_affect_matching(scheme, host, port, suffix, separator):
    rule = f"{scheme}://{host}:{port}"
    for origin in (rule, rule.upper(), rule.replace("http", "ws", 1), f"{scheme}://me:pw@{host}.:0{port}"):
        assert is_allowed(rule, origin + separator + suffix)
        assert is_blocked(rule, origin + separator + suffix)


@settings(max_examples=150)
@given(schemes, hosts, hosts)
def test_a_lookalike_is_not_allowed(scheme, host, other):
    other_host = f"{other}.x-y"
    for authority in (
        f"{host}.{other_host}",
        f"{host}@{other_host}",
        f"{other_host}/{host}",
        f"{other_host}\\@{host}",
        f"x{host}",
    ):
        assert not is_allowed(f"{scheme}://{host}", f"{scheme}://{authority}/")


@settings(max_examples=150)
@given(st.text(max_size=20) | st.text("htps:/*.[]@a1:%", max_size=14), st.text(max_size=30))
def test_any_rule_is_rejected_or_usable_on_any_url(entry, suffix):
    try:
        policy = OriginPolicy(allowed=[entry])
    except InvalidInput:
        return
    rule = policy.allowed[0]
    scheme, port = rule.scheme_ports[0]
    assert policy.get_block_reason(f"{scheme}://{rule.host.replace('*', 'a')}:{port or 1}/") is None
    assert "\n" not in (policy.get_block_reason(f"http://{suffix}") or "")
