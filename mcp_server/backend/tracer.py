"""Adds a client's calls to a trace, from browser_start_tracing to browser_stop_tracing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cdp_engine import InvalidInput, Redactor, Tab, Trace, TraceEntry
from cdp_engine.utils.text import truncate

from .response import Response
from .response_renderer import format_changes
from .workspace import Workspace

_MAX_ARGUMENT_DEPTH = 6
_UNTRACED_TOOL_NAMES = ("browser_start_tracing", "browser_stop_tracing")
# Any other string may be a password that has not been recognized yet. The generated code shows its safe part.
_TRACED_ARGUMENT_NAMES = frozenset(
    (
        "accessibleName",
        "action",
        "direction",
        "element",
        "endTarget",
        "filename",
        "key",
        "ref",
        "role",
        "startTarget",
        "tab",
        "target",
        "tool",
        "type",
        "url",
    )
)


class Tracer:
    def __init__(self, workspace: Workspace, redact: Redactor) -> None:
        self._workspace = workspace
        self._redact = redact
        self._trace: Trace | None = None

    @property
    def is_active(self) -> bool:
        return self._trace is not None

    def start(self, open_tabs: Sequence[Tab]) -> None:
        if self._trace:
            raise InvalidInput("A trace is being made already. Call browser_stop_tracing to save it.")
        self._trace = Trace("Browser session", open_tabs)

    async def stop(self, filename: str | None = None) -> Path:
        """Save the trace. If that fails, tracing continues."""
        if not self._trace:
            raise InvalidInput("No trace is being made. Call browser_start_tracing first.")
        path = await self._workspace.write_file(filename, self._trace.html(), kind="trace", suffix=".html")
        self._trace = None
        return path

    async def close(self) -> None:
        """Save a trace that the client did not stop."""
        if self._trace and self._trace.count:
            with suppress(InvalidInput):
                await self.stop()

    async def add_call(
        self, tool_name: str, arguments: dict[str, object], response: Response, tab: Tab | None, duration: float
    ) -> None:
        """The call must still have `tab` locked, for the screenshot. `duration` is in seconds."""
        if not self._trace or tool_name in _UNTRACED_TOOL_NAMES:
            return
        arguments_json = json.dumps(self._mask_argument(arguments), ensure_ascii=False)
        effects = [format_changes(response.changes), response.snapshot, *response.modal_states, *response.events]
        entry = TraceEntry(
            title=truncate(self._redact(tool_name), 80),
            call="\n".join([truncate(arguments_json, 2000), *response.code]),
            seconds=duration,
            error=response.error or "",
            changes="\n".join(str(effect) for effect in effects if effect),
            outcomes=response.outcomes,
        )
        await self._trace.add(entry, tab)

    def _mask_argument(self, value: object, name: str = "", depth: int = 0) -> object:
        if isinstance(value, dict) and depth < _MAX_ARGUMENT_DEPTH:
            return {self._redact(key): self._mask_argument(item, key, depth + 1) for key, item in value.items()}
        if isinstance(value, list) and depth < _MAX_ARGUMENT_DEPTH:
            return [self._mask_argument(item, name, depth + 1) for item in value]
        if isinstance(value, str) and name in _TRACED_ARGUMENT_NAMES:
            return self._redact(value)
        return value if isinstance(value, bool | int | float) and name != "value" else "…"
