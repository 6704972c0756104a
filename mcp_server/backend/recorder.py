"""Records a client's steps: as code in each response, for an exported test, and in the --save-session file."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from cdp_engine import InvalidInput, Recording, Redactor, Step, Tab, code_of, dump_script
from cdp_engine.utils.tasks import BackgroundTasks

from ..config import Settings
from .response import Response
from .workspace import Workspace


class _SessionFile:
    """The file that holds one recording."""

    def __init__(self, recording: Recording, workspace: Workspace) -> None:
        self._recording = recording
        self._workspace = workspace
        self._path: Path | None = None
        self._saved_counts = 0, 0
        """The lengths of the recording's `steps` and `left_out` at the last save."""
        self._lock = asyncio.Lock()

    async def save(self, response: Response) -> None:
        """Write the file if the recording has grown. A failure is only an event, since the action itself succeeded."""
        async with self._lock:
            step_count, _ = counts = len(self._recording.steps), len(self._recording.left_out)
            if not step_count or counts == self._saved_counts:
                return
            self._saved_counts, name = counts, str(self._path) if self._path else None
            try:
                text = dump_script(self._recording.script("session"))
                self._path = await self._workspace.write_file(name, text, kind="session", suffix=".json")
            except InvalidInput as error:
                self._path = None  # If the user has edited the file, the next step starts another.
                response.add_event(f"The session was not saved. {error}")
                return
            if not name:
                response.add_event(f"The session is being saved to {self._workspace.format_path(self._path)}")


class Recorder:
    def __init__(
        self, settings: Settings, workspace: Workspace, redact: Redactor, *, is_tracing: Callable[[], bool]
    ) -> None:
        """A trace shows code even with --codegen=none, so code is also generated while `is_tracing()` is true."""
        self._settings = settings
        self._workspace = workspace
        self._redact = redact
        self._is_tracing = is_tracing
        self._save_tasks = BackgroundTasks()
        self.reset()

    def reset(self) -> None:
        """Start a new recording, with its own session file."""
        state = self._settings.storage_state
        self.recording = Recording(self._workspace.root, state if isinstance(state, Path) else None)
        self._session_file = _SessionFile(self.recording, self._workspace)

    def add_steps(self, response: Response, tab: Tab, steps: Sequence[Step]) -> None:
        """With `response` bound, a listener for `Tab.listen_for_steps`."""
        settings, was_full = self._settings, self.recording.is_full
        self.recording.add(tab, steps)
        if self.recording.is_full and not was_full and (settings.save_session or "testing" in settings.caps):
            limit = f"{Recording.MAX_STEP_COUNT} steps or 10 MB"
            response.add_event(f"The recording is full, at {limit}. It takes no more.")
        if response.code_language or self._is_tracing():
            response.code += code_of(steps, settings.code_language, self._redact)

    def add_unrecorded_tool(self, tool_name: str) -> None:
        """The tool has changed state that no step reproduces, which an export then warns of."""
        self.recording.left_out.add(tool_name)

    async def save_session_file(self, response: Response) -> None:
        if self._settings.save_session:
            # Shielded, since a cancellation during the first write would lose the file's path.
            await asyncio.shield(self._save_tasks.spawn(self._session_file.save(response)))

    async def flush(self) -> None:
        """Wait for the saves of cancelled calls."""
        await self._save_tasks.join()
