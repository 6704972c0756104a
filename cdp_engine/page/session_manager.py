"""The CDP sessions of one page: its own, and those of the out-of-process frames and workers that auto-attach to it."""

import asyncio
import math
from collections.abc import Callable
from functools import partial

from ..errors import EngineError, ProtocolError
from ..injected.scripts import get_isolated_world_script, get_main_world_script
from ..network.request_log import NETWORK_ENABLE_PARAMS
from ..protocol import Json, Session
from ..utils.tasks import spawn_background_task
from .context_state import ContextState
from .emulation import EmulationManager
from .frame_manager import FrameManager
from .isolated_world import WORLD_NAME
from .notices import PRINT_BINDING

AUTO_ATTACH: Json = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}

# Service workers belong to the context, which attaches to them itself.
_EXCLUDE_SERVICE_WORKERS = {"filter": [{"type": "service_worker", "exclude": True}, {}]}


class SessionManager:
    """Sets up each session. The callbacks run before its domains are enabled, so their listeners miss no event."""

    def __init__(
        self,
        main_session: Session,
        frames: FrameManager,
        emulation_manager: EmulationManager,
        context_state: ContextState,
        *,
        on_session: Callable[[Session], object],
        on_frame_session: Callable[[Session], object],
    ) -> None:
        self.sessions: dict[Session, str] = {}
        """Each session that has been set up, with its target's type."""
        self._main_session = main_session
        self._frames = frames
        self._emulation_manager = emulation_manager
        self._context_state = context_state
        self._on_session = on_session
        self._on_frame_session = on_frame_session
        self._main_setup: asyncio.Future[None] | None = None

    @property
    def iframe_sessions(self) -> list[Session]:
        return [session for session, target_type in self.sessions.items() if target_type == "iframe"]

    def start_setup(self) -> asyncio.Future[None]:
        """Send the main session's setup commands, on the first call only. Return the future of their replies."""
        if self._main_setup is None:
            self._main_setup = self._set_up_session(self._main_session, "page")
        return self._main_setup

    def reenable_page_domain(self) -> None:
        self._enable_page_domain(self._main_session, is_first_time=False)

    def block_sessions(self, error: EngineError) -> None:
        """Make commands fail with `error`. During a dialog or after a crash, they would hang instead."""
        for session in self.sessions:
            session.block(error)

    def unblock_sessions(self) -> None:
        for session in self.sessions:
            session.unblock()

    def _set_up_session(self, session: Session, target_type: str) -> asyncio.Future[None]:
        """A paused target answers no command, so all of them are sent before any reply is awaited."""
        self.sessions[session] = target_type
        session.on_close(lambda _error: self.sessions.pop(session, None))
        session.on("Target.attachedToTarget", self._on_attached_to_target)
        self._on_session(session)
        replies = [reply for set_up in self._context_state.session_setups for reply in set_up(session, target_type)]
        if target_type in ("page", "iframe"):
            replies += self._set_up_frame_session(session, is_main=target_type == "page")
        session.send("Runtime.enable")
        session.send("Network.enable", NETWORK_ENABLE_PARAMS)
        session.send("Target.setAutoAttach", AUTO_ATTACH | _EXCLUDE_SERVICE_WORKERS)
        session.send("Runtime.runIfWaitingForDebugger")
        return spawn_background_task(_wait_for_setup_replies(replies))

    def _set_up_frame_session(self, session: Session, *, is_main: bool) -> list[asyncio.Future[Json]]:
        self._frames.watch(session)
        self._on_frame_session(session)
        frame_tree = self._enable_page_domain(session, is_first_time=True)
        session.send("Log.enable")
        session.send("Runtime.addBinding", {"name": PRINT_BINDING, "executionContextName": WORLD_NAME})
        session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
        return [frame_tree, *self._emulation_manager.set_up_session(session, is_main=is_main)]

    def _enable_page_domain(self, session: Session, *, is_first_time: bool) -> asyncio.Future[Json]:
        """Send every command that `Page.disable` reverts. Return the reply to `Page.getFrameTree`."""
        session.send("Page.enable")
        frame_tree = session.send("Page.getFrameTree", timeout=math.inf)
        frame_tree.add_done_callback(partial(self._on_frame_tree, session))
        session.send("Page.setLifecycleEventsEnabled", {"enabled": True})
        session.send("Page.setInterceptFileChooserDialog", {"enabled": True})
        add_script = partial(session.send, "Page.addScriptToEvaluateOnNewDocument")
        add_script({"source": get_main_world_script(), "runImmediately": is_first_time})
        add_script({"source": get_isolated_world_script(), "worldName": WORLD_NAME})
        for source in self._context_state.options.init_scripts:
            add_script({"source": source})
        return frame_tree

    def _on_frame_tree(self, session: Session, reply: asyncio.Future[Json]) -> None:
        if not reply.cancelled() and not reply.exception():
            self._frames.merge_frame_tree(session, reply.result()["frameTree"])

    def _on_attached_to_target(self, event: Json) -> None:
        session, target = self._main_session.connection.sessions[event["sessionId"]], event["targetInfo"]
        if target["type"] == "iframe":
            self._frames.attach_frame_session(session, target["targetId"], target.get("parentFrameId"))
        if target["type"] in ("iframe", "worker"):
            self._set_up_session(session, target["type"])
        else:
            session.send("Runtime.runIfWaitingForDebugger")


async def _wait_for_setup_replies(replies: list[asyncio.Future[Json]]) -> None:
    """Raise only a ProtocolError. Any other error is about the page's state, not about the setup."""
    for result in await asyncio.gather(*replies, return_exceptions=True):
        if isinstance(result, ProtocolError):
            raise result
