"""A copy of a CDP message that is safe to log. No I/O.

Searching for known secrets is not enough: a password can be too short to recognize, arrive key by key, or be echoed by
the page before it is known. So every string is masked unless its key is on an allowlist, which also covers the CDP
methods that the engine does not use yet.
"""

import re
from collections.abc import Sequence
from typing import Any

from ..utils.redaction import Redactor

MASKED = "***"
_MAX_ITEM_COUNT = 20
_MAX_DEPTH = 12

# Their values are identifiers or enumerations that Chromium or the engine chooses.
_STRUCTURAL_KEY = re.compile(
    r"id|\w+Ids?|guid|method|(sub)?type|\w+Type|reason|errorText|errorReason|state|level|button|format|behavior"
    r"|requestStage|worldName|objectGroup|serialization|product|protocol|protocolVersion"
)
_IDENTIFIER = re.compile(r"[\w./+-]{0,100}|net::\w+")
_URL_KEY = re.compile(r"url|\w+(Url|URL)|origin|securityOrigin")
# Their values can be numbers, or objects whose keys the page or the caller chooses, so they are masked whole.
_PAYLOAD_KEYS = frozenset(
    {"value", "deepSerializedValue", "preview", "cookie", "cookies", "authChallengeResponse", "postDataEntries"}
)
_HEADER_KEYS = frozenset({"headers", "requestHeaders", "responseHeaders"})
_PUBLIC_HEADERS = frozenset(
    {"accept", "cache-control", "content-encoding", "content-length", "content-type", "sec-fetch-dest", "user-agent"}
)
_HIERARCHICAL_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*://)(?P<userinfo>[^/?#]*@)?(?P<host>(\[[0-9a-f:.]+\]|[\w.-]*)(:\d+)?)"
    r"(?P<path>/[^?#;]*)?((?P<delimiter>[?#;]).*)?",
    re.IGNORECASE | re.DOTALL,
)
_OPAQUE_SCHEME = re.compile(r"(about|blob|data|javascript):")
_PUBLIC_URLS = frozenset({"", "about:blank", "about:srcdoc"})


def redact_message(message: dict[str, Any], redactors: Sequence[Redactor]) -> dict[str, Any]:
    """`redactors` remove known secrets from URL paths, header values and errors. With none, paths are masked."""
    redacted: dict[str, Any] = _MessageRedactor(redactors).redact_value("", message, 0)
    method, params = message.get("method"), message.get("params")
    if isinstance(params, dict):
        if method == "Input.dispatchKeyEvent":  # Key codes and modifiers also spell the text.
            redacted["params"] = {"type": redacted["params"].get("type"), "key": MASKED}
        elif method == "Page.lifecycleEvent":
            redacted["params"]["name"] = params.get("name")
    # The routing keys come first, so that a truncated line still has them.
    return {key: redacted[key] for key in ("id", "method", "sessionId") if key in redacted} | redacted


class _MessageRedactor:
    def __init__(self, redactors: Sequence[Redactor]) -> None:
        self._redactors = redactors

    def redact_value(self, key: str, value: Any, depth: int) -> Any:
        if key in _PAYLOAD_KEYS or depth > _MAX_DEPTH:
            return MASKED
        match value:
            case dict() if key in _HEADER_KEYS:
                return {self._redact_text(name): self._redact_header(name, text) for name, text in value.items()}
            case list() if key in _HEADER_KEYS:  # The Fetch domain's form.
                return self.redact_value(key, {entry["name"]: entry["value"] for entry in value}, depth)
            case {"value": str(role)} if key == "role":
                return {"value": role}
            case dict() if key == "error" and depth == 1:
                return {
                    name: self._redact_text(item) if isinstance(item, str) else item for name, item in value.items()
                }
            case dict():
                return {name: self.redact_value(name, item, depth + 1) for name, item in value.items()}
            case list() | tuple():
                items = [self.redact_value(key, item, depth + 1) for item in value[:_MAX_ITEM_COUNT]]
                return items + [f"{len(value) - len(items)} more"] * (len(value) > len(items))
            case str() if _URL_KEY.fullmatch(key):
                return self._redact_url(value)
            case str() if _STRUCTURAL_KEY.fullmatch(key) and _IDENTIFIER.fullmatch(value):
                return value
            case None | int() | float():
                return value
        return MASKED

    def _redact_header(self, name: str, value: object) -> str:
        return self._redact_text(str(value)) if name.lower() in _PUBLIC_HEADERS else MASKED

    def _redact_url(self, url: str) -> str:
        """Keep the scheme, host and path. A form that uses GET puts its fields in the query."""
        if url in _PUBLIC_URLS:
            return url
        if not (parts := _HIERARCHICAL_URL.fullmatch(url)):
            return f"{scheme[0]}{MASKED}" if (scheme := _OPAQUE_SCHEME.match(url)) else MASKED
        # Redacted before it is split, since a secret can contain a delimiter, or be a whole URL.
        if (redacted_url := self._redact_text(url)) != url:
            parts = _HIERARCHICAL_URL.fullmatch(redacted_url)
            if not parts:
                return MASKED
        path = parts["path"] or ""
        if not self._redactors and len(path) > 1:  # No context is open yet, so its secrets are unknown.
            path = f"/{MASKED}"
        userinfo = f"{MASKED}@" if parts["userinfo"] else ""
        suffix = f"{parts['delimiter']}{MASKED}" if parts["delimiter"] else ""
        return f"{parts['scheme']}{userinfo}{parts['host']}{path}{suffix}"

    def _redact_text(self, text: str) -> str:
        for redactor in self._redactors:
            text = redactor(text)
        return text
