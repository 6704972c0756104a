"""Credentials for HTTP authentication challenges, in Playwright's shape. No error quotes a value."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from ..errors import InvalidInput
from ..utils.origins import get_origin_prefix, parse_origin
from ..utils.text import quote_text, truncate


class HttpCredentials(TypedDict):
    username: str
    password: str
    origin: NotRequired[str | None]
    """The only origin whose challenges are answered. Without it, any origin's are."""
    send: NotRequired[Literal["unauthorized", "always"] | None]
    """As in Playwright, it has no effect on the browser's requests."""


type HttpCredentialsOption = HttpCredentials | Sequence[HttpCredentials] | None


def parse_http_credentials(option: HttpCredentialsOption) -> list[HttpCredentials]:
    """Validate `option` and return its entries."""
    if option is None:
        return []
    entries = list(option) if isinstance(option, Sequence) else [option]
    for entry in entries:
        _validate_entry(entry)
    return entries


def find_http_credentials(entries: Sequence[HttpCredentials], url: str) -> HttpCredentials | None:
    """Return the first entry that names the origin of `url`, or names no origin."""
    for entry in entries:
        origin = entry.get("origin")
        if origin is None or parse_origin(origin) == parse_origin(url):
            return entry
    return None


def _validate_entry(entry: object) -> None:
    if not isinstance(entry, Mapping):
        raise InvalidInput("httpCredentials must be an object with username and password, or a list of such objects.")
    if unknown_keys := [str(key) for key in entry if key not in HttpCredentials.__annotations__]:
        raise InvalidInput(
            f"httpCredentials has the unknown key {quote_text(truncate(unknown_keys[0], 60))}. "
            "Use username, password, origin and send."
        )
    for key in ("username", "password"):
        if not isinstance(entry.get(key), str):
            raise InvalidInput(f"httpCredentials.{key} must be a string.")
    if entry.get("send") not in (None, "unauthorized", "always"):
        raise InvalidInput('httpCredentials.send must be "unauthorized" or "always".')
    if entry.get("origin") is not None and not _is_http_origin(entry["origin"]):
        raise InvalidInput("httpCredentials.origin must be an origin such as https://example.com:8443, with no path.")


def _is_http_origin(value: object) -> bool:
    if not isinstance(value, str) or not parse_origin(value):
        return False
    prefix = get_origin_prefix(value)
    return value in (prefix, f"{prefix}/") and set("@*").isdisjoint(prefix)
