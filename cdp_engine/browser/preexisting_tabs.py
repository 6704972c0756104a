"""Tracks the URLs of tabs that were open before the context, and releases those that show a forbidden local file."""

import asyncio
import re
from collections.abc import Callable, Iterable
from functools import partial

from ..errors import TargetGone
from ..page.context_options import ContextOptions
from ..page.page import Page
from ..protocol import Json, Session

_FILE_URL = re.compile(r"(view-source:|filesystem:|blob:)*file:", re.IGNORECASE)


def is_file_url(url: str) -> bool:
    return _FILE_URL.match(url) is not None


class PreexistingTabGuard:
    """Request interception starts only when such a tab is first used, and the user may navigate it until then."""

    def __init__(self, root: Session, options: ContextOptions, *, on_navigated: Callable[[str], None]) -> None:
        self._root = root
        self._options = options
        self._on_navigated = on_navigated
        self._pages: dict[Session, Page] = {}

    def add_page(self, page: Page) -> None:
        self._pages[page.session] = page
        page.session.on_close(lambda _error: self._pages.pop(page.session, None))

    async def start_discovery(self) -> None:
        # Target.targetCreated is sent for existing targets too, and so covers navigations since they attached.
        self._root.on("Target.targetCreated", self._on_target_info)
        self._root.on("Target.targetInfoChanged", self._on_target_info)
        await self._root.send("Target.setDiscoverTargets", {"discover": True, "filter": [{"type": "page"}]})

    def set_up_session(self, session: Session, _target_type: str) -> Iterable[asyncio.Future[Json]]:
        """At first use, check the committed document, including one whose navigation was already under way."""
        if self._options.allow_file_urls or not (page := self._pages.get(session)):
            return ()
        session.on("Page.frameNavigated", lambda event: self._release_if_file(page, event["frame"]["url"]))
        frame_tree = session.send("Page.getFrameTree", timeout=float("inf"))
        frame_tree.add_done_callback(partial(self._on_frame_tree, page))
        return (frame_tree,)

    def _on_frame_tree(self, page: Page, reply: asyncio.Future[Json]) -> None:
        if not reply.cancelled() and not reply.exception():
            self._release_if_file(page, reply.result()["frameTree"]["frame"]["url"])

    def _on_target_info(self, event: Json) -> None:
        target = event["targetInfo"]
        page = next((page for page in self._pages.values() if page.target_id == target["targetId"]), None)
        if page and not page.sessions:  # In a used tab, the error page of a blocked file has the file's URL here.
            self._release_if_file(page, target["url"])
            if not page.session.close_error:
                page.initial_url = target["url"]
                self._on_navigated(target["url"])

    def _release_if_file(self, page: Page, url: str) -> None:
        """Detach from the tab, which stays open for the user."""
        if not self._options.allow_file_urls and is_file_url(url):
            self._root.send("Target.detachFromTarget", {"sessionId": page.session.id})
            option_name = self._options.get_option_name("allow_file_urls")
            page.session.close(TargetGone(f"The tab shows a file: URL, which is refused without {option_name}."))
