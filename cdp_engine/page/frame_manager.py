"""The frames of a page, with the session and the navigation state of each. No I/O."""

import asyncio
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from ..protocol import Json, Session

_NO_CONTENT_STATUSES = (204, 205)
_DOWNLOAD_START_TIMEOUT = 2.0  # A download that a sandbox forbids has no downloadWillBegin event.

_serials = itertools.count(1)


def get_next_serial() -> int:
    """Return a number greater than the serial of every page, document and navigation so far."""
    return next(_serials)


@dataclass(eq=False)
class Frame:
    id: str
    session: Session
    parent_id: str | None
    url: str = ""
    loader_id: str = ""
    serial: int = field(default_factory=get_next_serial)
    """Identifies the current document."""
    is_parsed: bool = False
    is_loaded: bool = False
    is_unreachable: bool = False
    """Whether the document is Chromium's error page for `url`."""
    navigation: Literal["requested", "started"] | None = None
    navigation_url: str = ""
    navigation_serial: int = 0
    next_loader_id: str = ""
    """Identifies the navigation's request, and then its document."""
    response: Literal["awaited", "received", "downloading"] = "awaited"
    """The state of the navigation's response."""
    owner_id: int = 0
    """The backend node id of the frame's owner element, or 0 until it has been fetched."""


class FrameManager:
    """A frame can move between processes, and so between sessions. Only its current session may update its document."""

    def __init__(self, session: Session, main_id: str, on_change: Callable[[], object]) -> None:
        self.main = Frame(main_id, session, None)
        self.window_request_count = 0
        self._frames = {main_id: self.main}
        self._on_change = on_change

    def __iter__(self) -> Iterator[Frame]:
        return iter(list(self._frames.values()))

    def get(self, frame_id: str | None) -> Frame | None:
        return self._frames.get(frame_id or "")

    def get_children(self, parent: Frame) -> list[Frame]:
        return [frame for frame in self._frames.values() if frame.parent_id == parent.id]

    def watch(self, session: Session) -> None:
        handlers = {
            "Page.frameAttached": self._on_frame_attached,
            "Page.frameDetached": self._on_frame_detached,
            "Page.frameNavigated": self._on_frame_navigated,
            "Page.navigatedWithinDocument": self._on_navigated_within_document,
            "Page.frameRequestedNavigation": self._on_frame_requested_navigation,
            "Page.frameStartedNavigating": self._on_frame_started_navigating,
            "Page.frameStartedLoading": self._on_frame_started_loading,
            "Page.frameStoppedLoading": self._on_frame_stopped_loading,
            "Page.lifecycleEvent": self._on_lifecycle_event,
            "Page.windowOpen": self._on_window_open,
        }
        for event, handler in handlers.items():
            session.on(event, partial(self._dispatch_event, handler, session))
        session.on("Network.responseReceived", self._on_response_received)
        session.on("Network.loadingFailed", self._on_loading_failed)
        session.on_close(lambda _error: self._on_session_ended(session))

    def attach_frame_session(self, session: Session, frame_id: str, parent_id: str | None) -> None:
        """Assign an out-of-process frame to its newly attached `session`."""
        frame = self._frames.setdefault(frame_id, Frame(frame_id, session, parent_id))
        self._move_to_session(frame, session)

    def merge_frame_tree(self, session: Session, tree: Json) -> None:
        """Merge a `Page.getFrameTree` reply. Events that arrived before it take precedence."""
        payload = tree["frame"]
        frame = self._frames.get(payload["id"])
        if frame is None:
            frame = self._frames[payload["id"]] = Frame(payload["id"], session, payload.get("parentId"))
        if frame.session is session and not frame.url:
            frame.parent_id = frame.parent_id or payload.get("parentId")
            self._apply_frame_payload(frame, payload)
        for child in tree.get("childFrames", ()):
            self.merge_frame_tree(session, child)
        self._on_change()

    def abandon_navigation(self, frame_id: str, loader_id: str | None = None) -> None:
        """End a navigation that became a download, failed without an error page, or was cancelled."""
        frame = self.get(frame_id)
        if frame and loader_id in (None, frame.next_loader_id):
            frame.navigation = None
            self._on_change()

    def on_download_began(self, frame: Frame) -> None:
        if frame.response == "downloading":  # A link with `download` starts one beside any navigation.
            self._end_download_navigation(frame, frame.navigation_serial)

    def _dispatch_event(self, handler: Callable[[Session, Json], None], session: Session, event: Json) -> None:
        handler(session, event)
        self._on_change()

    def _get_session_frame(self, session: Session, frame_id: str) -> Frame | None:
        frame = self._frames.get(frame_id)
        return frame if frame and frame.session is session else None

    def _on_frame_attached(self, session: Session, event: Json) -> None:
        frame_id = event["frameId"]
        frame = self._frames.setdefault(frame_id, Frame(frame_id, session, event["parentFrameId"]))
        if frame.session.parent is session:  # It has moved back into its parent's process.
            self._move_to_session(frame, session)

    def _on_frame_detached(self, session: Session, event: Json) -> None:
        frame = self.get(event["frameId"])
        if frame and event.get("reason") != "swap":
            self._remove_frame(frame)
        elif frame and frame.session is session:
            self._reset_document(frame)

    def _on_frame_navigated(self, session: Session, event: Json) -> None:
        if frame := self._get_session_frame(session, event["frame"]["id"]):
            self._reset_document(frame)
            self._apply_frame_payload(frame, event["frame"])
            frame.is_parsed = frame.is_loaded = event.get("type") == "BackForwardCacheRestore"
            is_superseded = frame.next_loader_id not in ("", frame.loader_id)
            if frame.is_loaded or frame.navigation == "requested" or not is_superseded:
                frame.navigation = None

    def _on_navigated_within_document(self, session: Session, event: Json) -> None:
        if frame := self._get_session_frame(session, event["frameId"]):
            frame.url = event["url"]
            if frame.navigation == "requested":  # The page intercepted it.
                frame.navigation = None

    def _on_frame_requested_navigation(self, session: Session, event: Json) -> None:
        if event["disposition"] in ("newTab", "newWindow"):
            self.window_request_count += 1
        elif event["disposition"] == "currentTab" and (frame := self.get(event["frameId"])):
            is_in_progress = frame.navigation == "started" and frame.response != "downloading"
            self._begin_navigation(frame, "started" if is_in_progress else "requested", event["url"])

    def _on_frame_started_navigating(self, _session: Session, event: Json) -> None:
        frame = self.get(event["frameId"])
        if frame and event["navigationType"] not in ("sameDocument", "historySameDocument"):
            self._begin_navigation(frame, "started", event["url"])
            frame.next_loader_id = event["loaderId"]

    def _on_frame_started_loading(self, _session: Session, event: Json) -> None:
        frame = self.get(event["frameId"])
        if frame and frame.navigation == "requested":  # Older Chromium versions send no frameStartedNavigating.
            frame.navigation = "started"
            frame.next_loader_id = ""

    def _on_frame_stopped_loading(self, session: Session, event: Json) -> None:
        if frame := self._get_session_frame(session, event["frameId"]):
            frame.is_parsed = frame.is_loaded = True
            if frame.navigation == "started" and frame.response != "downloading":
                frame.navigation = None

    def _on_response_received(self, event: Json) -> None:
        frame = self._find_navigating_frame(event["requestId"])
        if frame and event["response"]["status"] not in _NO_CONTENT_STATUSES:
            frame.response = "received"

    def _on_loading_failed(self, event: Json) -> None:
        """An abort after the response means a download, reported later. The navigation stays pending until then."""
        frame = self._find_navigating_frame(event["requestId"])
        if not frame or event["errorText"] != "net::ERR_ABORTED":
            return
        if frame.response == "awaited":
            self.abandon_navigation(frame.id)
        else:
            frame.response = "downloading"
            end_navigation = partial(self._end_download_navigation, frame, frame.navigation_serial)
            asyncio.get_running_loop().call_later(_DOWNLOAD_START_TIMEOUT, end_navigation)

    def _find_navigating_frame(self, request_id: str) -> Frame | None:
        return next((frame for frame in self if frame.navigation and frame.next_loader_id == request_id), None)

    def _end_download_navigation(self, frame: Frame, navigation_serial: int) -> None:
        if frame.navigation_serial == navigation_serial:
            self.abandon_navigation(frame.id)

    def _on_lifecycle_event(self, session: Session, event: Json) -> None:
        frame = self._get_session_frame(session, event["frameId"])
        if frame and frame.loader_id in ("", event["loaderId"]):
            frame.is_loaded |= event["name"] == "load"
            frame.is_parsed |= event["name"] in ("DOMContentLoaded", "load")

    def _on_window_open(self, _session: Session, _event: Json) -> None:
        self.window_request_count += 1

    def _on_session_ended(self, session: Session) -> None:
        for frame in self:
            if frame.session is session and frame is not self.main:
                self._remove_frame(frame)
        self._on_change()

    def _begin_navigation(self, frame: Frame, stage: Literal["requested", "started"], url: str) -> None:
        frame.navigation, frame.navigation_url, frame.navigation_serial = stage, url, get_next_serial()
        frame.response = "awaited"

    def _apply_frame_payload(self, frame: Frame, payload: Json) -> None:
        url = payload["url"] + payload.get("urlFragment", "")
        frame.url = payload.get("unreachableUrl") or ("" if url == ":" else url)
        frame.is_unreachable = "unreachableUrl" in payload
        frame.loader_id = payload["loaderId"]

    def _move_to_session(self, frame: Frame, session: Session) -> None:
        if frame.session is not session:
            self._reset_document(frame)
            frame.session, frame.url, frame.loader_id = session, "", ""
            frame.is_parsed = frame.is_loaded = False

    def _reset_document(self, frame: Frame) -> None:
        frame.serial = get_next_serial()
        for child in self.get_children(frame):
            self._remove_frame(child)

    def _remove_frame(self, frame: Frame) -> None:
        self._reset_document(frame)
        self._frames.pop(frame.id, None)
