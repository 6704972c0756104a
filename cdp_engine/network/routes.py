"""A route: a URL glob, and how the requests that match it are handled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from ..errors import InvalidInput
from ..utils.coercion import to_path, to_string_tuple
from ..utils.headers import validate_headers
from ..utils.origins import parse_origin
from ..utils.text import quote_text, truncate
from .globs import compile_glob

ResourceType = Literal[
    "document", "stylesheet", "image", "media", "font", "script", "texttrack", "xhr", "fetch", "eventsource",
    "manifest", "beacon", "ping", "cspreport", "other",
]  # fmt: skip
AbortReason = Literal[
    "failed", "aborted", "accessdenied", "addressunreachable", "blockedbyclient", "blockedbyresponse",
    "connectionaborted", "connectionclosed", "connectionfailed", "connectionrefused", "connectionreset",
    "internetdisconnected", "namenotresolved", "timedout",
]  # fmt: skip

_MAX_BODY_FILE_SIZE = 50_000_000
_FORBIDDEN_REQUEST_HEADERS = frozenset(
    {"cookie", "host", "content-length", "connection", "transfer-encoding", "upgrade"}
)


@dataclass(eq=False)
class Route:
    """Aborts a request, mocks it (`status`, `body` or `body_file`), sends it to `upstream`, or changes its headers."""

    pattern: str
    resource_type: ResourceType | None = None
    abort: AbortReason | None = None
    status: int | None = None
    body: str | bytes | None = None
    body_file: Path | None = None
    """Read again for each request."""
    content_type: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """The response headers of a mock. In any other route, they are added to the request."""
    remove_headers: Sequence[str] = ()
    allow_origin: str | None = None
    upstream: str | None = None
    hits: int = field(default=0, init=False)
    last_error: str = field(default="", init=False)
    _match_url: Callable[[str], bool] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._match_url = compile_glob(self.pattern)
        self.remove_headers = to_string_tuple("remove_headers", self.remove_headers)
        self._validate_values()
        self._validate_combination()
        if self.body_file is not None:
            self.body_file = to_path("body_file", self.body_file).resolve()
            self.read_body()

    @property
    def is_mock(self) -> bool:
        return self.upstream is None and (self.status, self.body, self.body_file) != (None, None, None)

    @property
    def replaces_server(self) -> bool:
        """Whether a matching request never reaches the server that its URL names."""
        return bool(self.abort or self.is_mock or self.upstream)

    def matches(self, url: str) -> bool:
        try:
            return self._match_url(url)
        except TimeoutError:
            self.last_error = "Matching a URL timed out, so the route was skipped for it."
            return False

    def read_body(self) -> bytes:
        if not (path := self.body_file):
            return self.body.encode(errors="replace") if isinstance(self.body, str) else self.body or b""
        try:
            # The file may have been replaced by a symlink to any path since it was resolved.
            if path.resolve() != path or not path.is_file() or path.stat().st_size > _MAX_BODY_FILE_SIZE:
                raise InvalidInput(f"{quote_text(str(path))} is not a file of at most {_MAX_BODY_FILE_SIZE} bytes.")
            return path.read_bytes()
        except OSError as error:
            raise InvalidInput(f"{quote_text(str(path))} cannot be read: {error.strerror}.") from error

    def _validate_values(self) -> None:
        for value, choices in ((self.resource_type, get_args(ResourceType)), (self.abort, get_args(AbortReason))):
            if value is not None and value not in choices:
                raise InvalidInput(f"{quote_text(truncate(value, 60))} is not one of {', '.join(choices)}.")
        if self.status is not None and not 200 <= self.status <= 599:
            raise InvalidInput("The status must be from 200 to 599.")
        upstream = self.upstream
        if upstream is not None and not (upstream.startswith(("http://", "https://")) and parse_origin(upstream)):
            raise InvalidInput("The upstream must be an absolute http or https URL.")
        validate_headers(self.headers)
        validate_headers(dict.fromkeys(self.remove_headers, ""))
        validate_headers(
            {"Content-Type": self.content_type or "", "Access-Control-Allow-Origin": self.allow_origin or ""}
        )

    def _validate_combination(self) -> None:
        if sum(source is not None for source in (self.abort, self.body, self.body_file, self.upstream)) > 1:
            raise InvalidInput("Give only one of abort, body, bodyFile and upstream.")
        changed_names = [*self.headers, *self.remove_headers]
        if self.abort and (self.status or self.content_type or self.allow_origin or changed_names):
            raise InvalidInput("An aborted request has no status or headers. Give abort alone.")
        if self.is_mock and self.remove_headers:
            raise InvalidInput("A mocked request is never sent, so it has no headers to remove.")
        forbidden_names = [name for name in changed_names if name.lower() in _FORBIDDEN_REQUEST_HEADERS]
        if not self.is_mock and forbidden_names:
            raise InvalidInput(
                f"The browser sets a request's {forbidden_names[0]} header itself, so a route cannot change it."
            )
