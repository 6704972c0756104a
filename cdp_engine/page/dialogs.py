"""JavaScript dialogs and file choosers.

Chromium 156 crashes, in the browser process, when it reports to the Page domain that a detached frame's dialog closed.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..errors import EngineError, InvalidInput, ProtocolError
from ..protocol import Json, Session
from ..utils.condition import Condition
from ..utils.tasks import spawn_background_task
from ..utils.text import quote_text, truncate
from .frame_manager import Frame, FrameManager

# Any navigation closes a dialog that the browser itself shows, and this one changes nothing.
_NO_OP_NAVIGATION = "history.replaceState(history.state, '')"


@dataclass(frozen=True)
class Dialog:
    type: str
    """"alert", "confirm", "prompt" or "beforeunload"."""
    message: str
    default_text: str = ""

    def __str__(self) -> str:
        return f'"{self.type}" dialog with message {quote_text(truncate(self.message, 1000))}'


@dataclass(frozen=True)
class FileChooser:
    session: Session
    frame_id: str
    input_id: int | None
    multiple: bool

    async def accepts_directory(self) -> bool:
        if self.input_id is None:
            return False
        reply = await self.session.send("DOM.describeNode", {"backendNodeId": self.input_id})
        return "webkitdirectory" in reply["node"].get("attributes", [])[::2]


@dataclass(frozen=True)
class _DialogSource:
    """The subframe document that opened a dialog. Other processes keep running, and may detach or replace it."""

    frame: Frame
    serial: int
    url: str

    def is_detached(self, frames: FrameManager) -> bool:
        frame = self.frame
        # The document's own frameNavigated event may arrive after its dialog's event.
        has_changed_host = bool(frame.url) and urlsplit(frame.url).hostname != urlsplit(self.url).hostname
        return frames.get(frame.id) is not frame or (frame.serial != self.serial and has_changed_host)


class DialogManager:
    def __init__(
        self,
        session: Session,
        frames: FrameManager,
        condition: Condition,
        redact: Callable[[str], str],
        *,
        on_open: Callable[[], object],
        on_close: Callable[[Dialog, bool], object],
        reenable_page_domain: Callable[[], object],
    ) -> None:
        self.current: Dialog | None = None
        self.file_chooser: FileChooser | None = None
        self._session = session
        self._frames = frames
        self._condition = condition
        self._redact = redact
        self._on_open = on_open
        self._on_close = on_close
        self._reenable_page_domain = reenable_page_domain
        self._default_text = ""
        self._source: _DialogSource | None = None
        session.on("Page.javascriptDialogOpening", self._on_dialog_opening)
        session.on("Page.javascriptDialogClosed", self._on_dialog_closed)

    def watch(self, session: Session) -> None:
        def on_file_chooser_opened(event: Json) -> None:
            multiple = event["mode"] == "selectMultiple"
            self.file_chooser = FileChooser(session, event["frameId"], event.get("backendNodeId"), multiple)

        session.on("Page.fileChooserOpened", on_file_chooser_opened)

    async def handle_dialog(self, accept: bool, text: str | None = None) -> None:
        if not self.current:
            raise InvalidInput("No dialog is open.")
        if self._source and self._source.is_detached(self._frames):
            raise InvalidInput(
                "The dialog's frame has gone, so it takes no answer. It closes once the page has loaded."
            )
        params = {"accept": accept, "promptText": self._default_text if text is None else text}
        dialog = self.current
        try:
            await self._session.send("Page.handleJavaScriptDialog", params, urgent=True)
        except ProtocolError as error:
            raise InvalidInput("The dialog was already closed.") from error
        finally:
            if self.current is dialog:
                self._on_dialog_closed({"result": accept})

    def discard_file_chooser(self, navigated_frame_id: str) -> None:
        """A file chooser ends when its own frame or the main frame navigates."""
        if self.file_chooser and navigated_frame_id in (self.file_chooser.frame_id, self._frames.main.id):
            self.file_chooser = None

    def disable_events(self) -> None:
        """Call before closing the tab, which detaches its frames before it closes their dialog."""
        self._session.send("Page.disable", urgent=True)

    async def _close_if_orphaned(self, source: _DialogSource) -> None:
        main, session = self._frames.main, self._session

        def is_closed() -> bool:
            return self._source is not source or bool(session.close_error)

        def can_be_closed() -> bool:  # Navigation events are lost while the Page domain is disabled.
            return source.is_detached(self._frames) and main.is_parsed and not main.navigation

        await self._condition.wait_for(lambda: is_closed() or can_be_closed(), math.inf)
        if not is_closed():
            self.disable_events()
            with suppress(EngineError):
                await session.send("Runtime.evaluate", {"expression": _NO_OP_NAVIGATION}, urgent=True)
            self._on_dialog_closed({"result": False})
            self._reenable_page_domain()

    def _on_dialog_opening(self, event: Json) -> None:
        self._default_text = event.get("defaultPrompt", "")
        self.current = Dialog(event["type"], self._redact(event["message"]), self._redact(self._default_text))
        frame = self._frames.get(event.get("frameId"))
        self._source = _DialogSource(frame, frame.serial, event["url"]) if frame and frame.parent_id else None
        if self._source:
            spawn_background_task(self._close_if_orphaned(self._source))
        self._on_open()

    def _on_dialog_closed(self, event: Json) -> None:
        dialog, self.current, self._source = self.current, None, None
        if dialog:
            self._on_close(dialog, event["result"])
