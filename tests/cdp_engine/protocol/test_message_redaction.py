import pytest

from cdp_engine.protocol.message_redaction import redact_message
from cdp_engine.utils.redaction import Redactor


def redact_params(params, redactors=None):
    redactors = [Redactor({"KEY": "k9Zq/a?b-77"})] if redactors is None else redactors
    return redact_message({"method": "A.b", "params": params}, redactors)["params"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://app.test:8443/a/b", "https://app.test:8443/a/b"),
        ("http://[::1]/login?password=1#token", "http://[::1]/login?***"),
        ("http://app.test/cart;jsessionid=1", "http://app.test/cart;***"),
        ("wss://ann:p@ss@app.test/", "wss://***@app.test/"),
        ("http://ann:pa/ss@app.test/", "***"),
        ("http://app.test/k9Zq/a?b-77/c", "http://app.test/<secret>KEY</secret>/c"),
        ("data:text/html,private", "data:***"),
        ("ann:password@app.test", "***"),
        ("about:blank", "about:blank"),
    ],
)
def test_a_url_keeps_only_its_scheme_host_and_path(url, expected):
    assert redact_params({"url": url}) == {"url": expected}


def test_a_path_is_masked_until_a_redactor_is_registered():
    assert redact_params({"url": "http://app.test/private"}, []) == {"url": "http://app.test/***"}


@pytest.mark.parametrize("value", ["a", 1234, [49, 50], {"type": "private", "id": 1234}])
def test_script_arguments_and_results_are_masked_whatever_their_type(value):
    assert redact_params({"arguments": [{"value": value}], "result": {"type": "object", "value": value}}) == {
        "arguments": [{"value": "***"}],
        "result": {"type": "object", "value": "***"},
    }


def test_only_allowlisted_headers_keep_their_value():
    headers = {"Content-Type": "text/html", "Cookie": "a=1", "id": "private"}
    entries = [{"name": name, "value": value} for name, value in headers.items()]
    expected = {"Content-Type": "text/html", "Cookie": "***", "id": "***"}
    assert redact_params({"headers": headers, "responseHeaders": entries}) == {
        "headers": expected,
        "responseHeaders": expected,
    }


def test_a_string_under_an_unknown_key_is_masked():
    params = {"frameId": "A1", "futureField": "a", "reason": "free text", "x": 1.5}
    assert redact_params(params) == {"frameId": "A1", "futureField": "***", "reason": "***", "x": 1.5}


def test_a_long_list_is_summarized():
    assert redact_params({"nodeIds": list(range(100))}) == {"nodeIds": [*range(20), "80 more"]}


def test_a_protocol_error_keeps_its_message():
    message = {"id": 1, "error": {"code": -32000, "message": "No node with given id found"}}
    assert redact_message(message, []) == message
