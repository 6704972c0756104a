"""Masks the credentials in HTTP header values, and keeps the parts that help debugging."""

import re

from ..utils.credentials import looks_like_credential
from ..utils.redaction import MASK

# These describe authentication, and carry no credential.
_PUBLIC_HEADER = re.compile(r"(www|proxy)-authenticate|access-control-.*|:authority")
_AUTHORIZATION_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9-]{0,19} +(?=\S)")
_WELL_KNOWN_SCHEME = re.compile(r"(?i)(basic|bearer|token) +")


def mask_header_value(name: str, value: str) -> str:
    """Keeps an authorization scheme, cookie names and cookie attributes. CDP joins repeated headers with newlines."""
    return "\n".join(_mask_line(name.lower(), line) for line in value.split("\n"))


def _mask_line(name: str, line: str) -> str:
    if not line or _PUBLIC_HEADER.fullmatch(name):
        return line
    if name == "cookie":
        return ";".join(map(_mask_cookie, line.split(";")))
    if name == "set-cookie":
        cookie, separator, attributes = line.partition(";")
        return _mask_cookie(cookie) + separator + attributes
    if name.endswith("authorization"):
        scheme = _AUTHORIZATION_SCHEME.match(line)
    elif not (scheme := _WELL_KNOWN_SCHEME.match(line)) and not looks_like_credential(name, line):
        return line
    return (scheme[0] if scheme else "") + MASK


def _mask_cookie(cookie: str) -> str:
    name, separator, value = cookie.partition("=")
    return f"{name}={MASK if value else ''}" if separator else MASK
