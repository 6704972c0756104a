"""Console messages and uncaught errors."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..protocol import Json, Session
from ..utils.bounded_log import BoundedLog
from ..utils.text import to_single_line, truncate

Level = Literal["error", "warning", "info", "debug"]
LEVELS: tuple[Level, ...] = ("error", "warning", "info", "debug")

_MAX_MESSAGE_COUNT = 1000
_MAX_MESSAGE_LENGTH = 4000
_MAX_RETAINED_OBJECT_COUNT = 100
# Chromium logs these because the engine enables accessibility and measures elements, not because of the page.
_ENGINE_CAUSED_PREFIXES = ("Blocked aria-hidden on ", "Rendering was performed in a subtree hidden by content-vis")
_LEVELS_BY_TYPE: dict[str, Level] = {
    "error": "error",
    "assert": "error",
    "warning": "warning",
    **dict.fromkeys(("debug", "verbose", "trace", "clear", "endGroup", "profile", "profileEnd"), "debug"),
}


@dataclass(frozen=True, slots=True)
class ConsoleMessage:
    level: Level
    text: str
    location: str
    from_network: bool = False

    def describe(self, redact: Callable[[str], str], max_length: int = _MAX_MESSAGE_LENGTH) -> str:
        suffix = f" @ {truncate(redact(self.location), 200)}" if self.location else ""
        return to_single_line(f"[{self.level.upper()}] {truncate(redact(self.text), max_length)}{suffix}")


class ConsoleLog:
    def __init__(self) -> None:
        self.log: BoundedLog[ConsoleMessage] = BoundedLog(_MAX_MESSAGE_COUNT)
        self.page_start = 0
        """The number of the last entry before the current document."""
        self._retained_object_count = 0

    def watch(self, session: Session) -> None:
        session.on("Runtime.consoleAPICalled", lambda event: self._on_console_api_called(session, event))
        session.on(
            "Runtime.exceptionThrown", lambda event: self._on_exception_thrown(session, event["exceptionDetails"])
        )
        session.on("Log.entryAdded", lambda event: self._on_entry_added(event["entry"]))

    def _on_console_api_called(self, session: Session, event: Json) -> None:
        top_frame: Json = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
        self._add_message(_LEVELS_BY_TYPE.get(event["type"], "info"), _format_arguments(event["args"]), top_frame)
        self._release_objects(session, event["args"])

    def _on_exception_thrown(self, session: Session, details: Json) -> None:
        exception = details.get("exception")
        self._add_message(
            "error", f"{details['text']} {_format_remote_object(exception)}" if exception else details["text"], details
        )
        self._release_objects(session, [exception or {}])

    def _on_entry_added(self, entry: Json) -> None:
        if entry["text"].startswith(_ENGINE_CAUSED_PREFIXES):
            return
        if entry["source"] != "worker":  # A worker's own session reports these.
            self._add_message(
                _LEVELS_BY_TYPE.get(entry["level"], "info"), entry["text"], entry, entry["source"] == "network"
            )

    def _add_message(self, level: Level, text: str, position: Json, from_network: bool = False) -> None:
        url = truncate(position.get("url", ""), 2000)
        location = f"{url}:{position['lineNumber'] + 1}" if url and "lineNumber" in position else url
        self.log.add(ConsoleMessage(level, truncate(text, _MAX_MESSAGE_LENGTH), location, from_network))

    def _release_objects(self, session: Session, values: list[Json]) -> None:
        """Chromium retains each logged object until its object group is released."""
        self._retained_object_count += sum("objectId" in value for value in values)
        if self._retained_object_count >= _MAX_RETAINED_OBJECT_COUNT:
            self._retained_object_count = 0
            session.send("Runtime.releaseObjectGroup", {"objectGroup": "console"})


def _format_arguments(values: list[Json]) -> str:
    texts = [_format_remote_object(value) for value in values]
    if len(texts) > 1 and values[0]["type"] == "string":

        def substitute_specifier(match: re.Match[str]) -> str:
            if match[0] == "%%":
                return "%"
            if len(texts) < 2:
                return match[0]
            text = texts.pop(1)
            return "" if match[0] == "%c" else text

        texts[0] = re.sub("%[%sdifoOc]", substitute_specifier, texts[0])
    return " ".join(texts)


def _format_remote_object(value: Json) -> str:
    if value["type"] == "string":
        return str(value["value"])
    preview = value.get("preview")
    if preview and value.get("subtype") in (None, "array", "map", "set"):
        items = ", ".join(_format_preview_items(preview) + ["…"] * preview["overflow"])
        name = f"{value['description']} " if "entries" in preview else ""
        return f"[{items}]" if value.get("subtype") == "array" else f"{name}{{{items}}}"
    if "description" in value:
        return str(value["description"])
    return {True: "true", False: "false", None: "null"}[value["value"]] if "value" in value else "undefined"


def _format_preview_items(preview: Json) -> list[str]:
    if "entries" in preview:
        pairs = ([entry[part] for part in ("key", "value") if part in entry] for entry in preview["entries"])
        return [" => ".join(part.get("description", "") for part in pair) for pair in pairs]
    has_names = preview.get("subtype") != "array"
    return [f"{item['name']}: " * has_names + item.get("value", "") for item in preview["properties"]]
