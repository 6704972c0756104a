"""Attaches to a context's service workers and shared workers, and starts them with its network state in effect."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from ..errors import ProtocolError
from ..injected.scripts import build_websocket_guard_script
from ..protocol import Json, Session
from ..utils.tasks import spawn_background_task
from .origin_policy import OriginPolicy
from .request_log import NETWORK_ENABLE_PARAMS
from .session_state import CONTEXT_WORKER_TYPES, SessionStateSynchronizer

_STARTUP_TIMEOUT = 1.0
_SCRIPT_LOAD_TIMEOUT = 2.0


class WorkerManager:
    def __init__(
        self, root: Session, origin_policy: OriginPolicy, *, owns_target: Callable[[Json], bool], is_persistent: bool
    ) -> None:
        """`is_persistent` says whether the context may have service workers that an earlier run installed."""
        self._root = root
        self._origin_policy = origin_policy
        self._owns_target = owns_target
        self._is_persistent = is_persistent
        self._attached_target_ids: set[str] = set()

    async def attach_to_running_workers(self) -> None:
        """Each attachment comes back to `start_worker` through Target.attachedToTarget."""
        for target in (await self._root.send("Target.getTargets"))["targetInfos"]:
            is_context_worker = target["type"] in CONTEXT_WORKER_TYPES and self._owns_target(target)
            if is_context_worker and target["targetId"] not in self._attached_target_ids:
                with suppress(ProtocolError):  # The worker has exited since it was listed.
                    await self._root.send("Target.attachToTarget", {"targetId": target["targetId"], "flatten": True})

    def start_worker(self, session: Session, target: Json, synchronizer: SessionStateSynchronizer) -> None:
        """Send the network state to a worker that has attached, and then resume it."""
        self._attached_target_ids.add(target["targetId"])
        session.on_close(lambda _error: self._attached_target_ids.discard(target["targetId"]))
        # A restarted worker waits for the debugger again.
        session.on("Inspector.targetReloadedAfterCrash", lambda _event: session.send("Runtime.runIfWaitingForDebugger"))
        network_enabled = session.send("Network.enable", NETWORK_ENABLE_PARAMS)
        synchronizer.send_changes()
        if target["type"] == "shared_worker" and self._origin_policy:
            script = build_websocket_guard_script(self._origin_policy.get_url_patterns(websockets=True))
            session.send("Runtime.evaluate", {"expression": script})
        if target["type"] == "service_worker" and self._is_persistent:
            spawn_background_task(_resume_persistent_service_worker(session, network_enabled, synchronizer))
        else:
            session.send("Runtime.runIfWaitingForDebugger")


async def _resume_persistent_service_worker(
    session: Session, network_enabled: asyncio.Future[Json], synchronizer: SessionStateSynchronizer
) -> None:
    """An installed service worker starts without being resumed, and misses the commands sent before it has started.

    A new one misses no command, but replies to none until it is resumed. Only a timeout distinguishes the two.
    """
    await asyncio.wait([network_enabled], timeout=_STARTUP_TIMEOUT)
    is_installed = network_enabled.done()
    if not is_installed:
        session.send("Runtime.runIfWaitingForDebugger")
        await network_enabled
    await synchronizer.resend_state()
    if is_installed:  # Fetch.enable takes effect only after the worker's script has run.
        script_loaded = asyncio.Event()
        with session.listen("Inspector.workerScriptLoaded", lambda _event: script_loaded.set()):
            await session.send("Runtime.runIfWaitingForDebugger")
            await asyncio.wait_for(script_loaded.wait(), _SCRIPT_LOAD_TIMEOUT)
        await session.send("Runtime.evaluate", {"expression": "0"})
        session.send("Fetch.disable")
        await synchronizer.resend_state()
