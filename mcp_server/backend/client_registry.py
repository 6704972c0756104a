"""The sessions of all clients."""

from collections.abc import Sequence
from pathlib import Path

from cdp_engine.utils.tasks import BackgroundTasks

from ..config import Settings
from .browser_pool import BrowserPool
from .browser_session import BrowserSession
from .client_session import ClientSession
from .workspace import Workspace


class ClientRegistry:
    """Keyed by the id that the transport gives each client. A client costs nothing until its first call."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sessions: dict[str, ClientSession] = {}
        self._pool = BrowserPool(settings)
        self._shared_browser_session: BrowserSession | None = None
        self._cleanup_tasks = BackgroundTasks()

    def __contains__(self, client_id: str) -> bool:
        return client_id in self._sessions

    def __len__(self) -> int:
        return len(self._sessions)

    def ensure_session(self, client_id: str, roots: Sequence[Path]) -> ClientSession:
        """`roots` are the client's directories. They are used only if its session does not exist yet."""
        if client_id not in self._sessions:
            root = roots[0] if roots else _get_default_root()
            workspace = Workspace(root, self._settings, roots[1:], is_implied=not roots)
            browser_session = self._shared_browser_session or BrowserSession(self._settings, self._pool, workspace)
            if self._settings.shares_context:
                self._shared_browser_session = browser_session
            self._sessions[client_id] = ClientSession(self._settings, workspace, browser_session)
        return self._sessions[client_id]

    def suspend_session(self, client_id: str, reason: str) -> None:
        if session := self._sessions.get(client_id):
            self._cleanup_tasks.spawn(session.suspend(reason))

    def close_session(self, client_id: str) -> None:
        if session := self._sessions.pop(client_id, None):
            self._cleanup_tasks.spawn(session.close())

    async def close(self) -> None:
        for client_id in list(self._sessions):
            self.close_session(client_id)
        await self._cleanup_tasks.join()
        if self._shared_browser_session:
            await self._shared_browser_session.release()
        await self._pool.close()


def _get_default_root() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:  # It has been deleted. The file system's root counts as no workspace.
        return Path("/")
