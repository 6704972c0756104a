"""What a handler works on during one call."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from cdp_engine import Context, Tab
from cdp_engine.utils.text import quote_text, truncate

from .client_session import ClientSession
from .response import Response, SavedFile
from .workspace import KindCheck

type BoundTool = Callable[[], Awaitable[None]]
"""A tool with validated arguments, ready to run."""

type ToolBinder = Callable[[ToolContext, str, dict[str, Any], Response], BoundTool]


class ToolContext:
    """The calling client's state, and the lock on the one tab that the call is using."""

    def __init__(self, client: ClientSession, response: Response, bind_tool: ToolBinder) -> None:
        self.settings = client.settings
        self.workspace = client.workspace
        self.redact = client.redact
        self.browser_session = client.browser_session
        self.tabs = client.tabs
        self.recorder = client.recorder
        self.tracer = client.tracer
        self._response = response
        self._bind_tool = bind_tool
        self._requested_tab_id: str | None = None
        self._locked_tab: Tab | None = None
        self._tab_release = ExitStack()

    @property
    def requested_tab_id(self) -> str | None:
        """The `tab` argument of the running tool, or else that of its batch."""
        return self._requested_tab_id

    @property
    def locked_tab(self) -> Tab | None:
        """The tab that no other call may use until this one has its response."""
        return self._locked_tab

    def bind_tool(self, name: str, arguments: dict[str, Any]) -> BoundTool:
        """Raise InvalidInput for an unknown tool or invalid arguments. The tool will fill this call's response."""
        return self._bind_tool(self, name, arguments, self._response)

    @contextmanager
    def use_tab_id(self, tab_id: str | None) -> Iterator[None]:
        """Within the block, `get_tab` defaults to `tab_id`. None keeps the enclosing block's."""
        outer_tab_id = self._requested_tab_id
        self._requested_tab_id = tab_id or outer_tab_id
        try:
            yield
        finally:
            self._requested_tab_id = outer_tab_id

    async def get_tab(self, *, for_navigation: bool = False) -> Tab:
        """Lock and return the requested tab, or else the current one, which is opened if there is none."""
        if self._requested_tab_id:
            return await self.lock_tab(await self.tabs.get_by_id(self._requested_tab_id))
        return await self.lock_tab(await self.tabs.ensure_current(for_navigation=for_navigation))

    async def get_browser_context(self) -> Context:
        """That of the current tab, which may be an isolated one."""
        default_context = await self.browser_session.ensure_context()
        tab = self.tabs.current
        return (self.browser_session.find_context(tab) if tab else None) or default_context

    async def lock_tab(self, tab: Tab) -> Tab:
        """Wait until no other call uses `tab`, and record its steps. A call locks one tab at most, so none deadlock."""
        if tab is not self._locked_tab:
            self.unlock_tab()
            await tab.turn.acquire()
            self._locked_tab = tab
            self._tab_release.callback(tab.turn.release)
            self._tab_release.enter_context(tab.listen_for_steps(partial(self.recorder.add_steps, self._response)))
        return tab

    def unlock_tab(self) -> None:
        self._tab_release.close()
        self._locked_tab = None

    async def save_file(
        self,
        name: str | None,
        data: bytes | str,
        *,
        kind: str,
        suffix: str,
        is_private: bool = False,
        is_own_kind: KindCheck | None = None,
    ) -> SavedFile:
        """`Workspace.write_file`, with a result for `Response.add_file`."""
        path = await self.workspace.write_file(
            name, data, kind=kind, suffix=suffix, is_private=is_private, is_own_kind=is_own_kind
        )
        return SavedFile(kind, path, self.workspace.format_path(path))

    def quote_untrusted(self, text: str, max_length: int) -> str:
        """`text` redacted, truncated and in quotes, for use inside a message."""
        return quote_text(truncate(self.redact(text), max_length))
