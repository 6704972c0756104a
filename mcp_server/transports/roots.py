"""Requests a client's roots, the directories that it works in."""

import logging
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any
from urllib.parse import unquote

from mcp import MCPError, types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.session import ServerSession
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import BaseModel, ValidationError

_INPUT_REQUEST_KEY = "roots"
# Over HTTP the request is lost if the client's event stream is not open yet, so it is sent more than once.
_ATTEMPT_TIMEOUTS = (0.5, 1.0, 2.0)

logger = logging.getLogger(__name__)


class _RootsResult(BaseModel):
    """The SDK's own model rejects the whole list if one root is not a file: URI."""

    roots: list[dict[str, Any]]


async def request_roots(
    session: ServerSession, params: types.CallToolRequestParams
) -> list[Path] | types.InputRequiredResult:
    """The roots that exist on this machine. Newer revisions request them in a result, and the call is repeated."""
    if not session.client_capabilities or session.client_capabilities.roots is None:
        return []
    if session.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        return _to_existing_directories(await _send_list_roots(session))
    if params.request_state != _INPUT_REQUEST_KEY:
        return types.InputRequiredResult(
            input_requests={_INPUT_REQUEST_KEY: types.ListRootsRequest()}, request_state=_INPUT_REQUEST_KEY
        )
    result = (params.input_responses or {}).get(_INPUT_REQUEST_KEY)
    return (
        _to_existing_directories(result.model_dump(mode="json")["roots"])
        if isinstance(result, types.ListRootsResult)
        else []
    )


async def normalize_root_uris(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
    """Middleware for roots that come within a call, which the SDK would reject for a root that is a bare path."""
    params = dict(ctx.params or {})
    match params:
        case {"inputResponses": {"roots": result} as responses}:
            with suppress(ValidationError):
                roots = [
                    {"uri": path.as_uri()}
                    for path in _to_existing_directories(_RootsResult.model_validate(result).roots)
                ]
                params["inputResponses"] = {**responses, _INPUT_REQUEST_KEY: {"roots": roots}}
                ctx = replace(ctx, params=params)
    return await call_next(ctx)


def parse_root_uri(uri: str, *, is_windows: bool = os.name == "nt") -> PurePath | None:
    """The absolute path that a file: URI or a bare path names. VS Code escapes a drive's colon: file:///c%3A/work."""
    text = uri
    if file_uri := re.fullmatch(r"(?is)file:(?://([^/]*))?([^?#]*).*", uri):
        host, text = (unquote(part or "", errors="surrogateescape") for part in file_uri.groups())
        if host.lower() not in ("", "localhost"):
            if not is_windows:
                return None
            text = host + text if re.match("[A-Za-z]:", host) else f"//{host}{text}"
    path = PureWindowsPath(re.sub("^/(?=[A-Za-z]:)", "", text)) if is_windows else PurePosixPath(text)
    return path if path.is_absolute() else None


async def _send_list_roots(session: ServerSession) -> list[dict[str, Any]]:
    for timeout in _ATTEMPT_TIMEOUTS:
        with suppress(MCPError, ValidationError):
            return (await session.send_request(types.ListRootsRequest(), _RootsResult, timeout)).roots
    logger.warning("The client did not list its roots, so the workspace is the working directory.")
    return []


def _to_existing_directories(roots: list[dict[str, Any]]) -> list[Path]:
    paths = [parse_root_uri(str(root.get("uri", ""))) for root in roots]
    return [Path(path) for path in paths if path and os.path.isdir(path)]  # noqa: PTH112 (Path.is_dir can raise)
