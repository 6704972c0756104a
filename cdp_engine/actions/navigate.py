"""Navigating a tab."""

from abc import abstractmethod
from dataclasses import dataclass, replace

from ..page import navigation
from ..page.page import Page
from .action import ActionContext, Category, ReplayableAction
from .code_writer import CodeWriter
from .fields import Url

_HUNG_PAGE_TIMEOUT = 3.0


class _Navigation(ReplayableAction):
    category = Category.NAVIGATION

    async def run(self, context: ActionContext) -> None:
        page = context.page
        context.record(self)
        await page.wait_until_ready()
        page.stop_prefetch()
        context.input.mark_input_sent()
        page.change_tracker.reset()  # Even within a document, a navigation is reported with a view.
        await self._navigate(context)

    @abstractmethod
    async def _navigate(self, context: ActionContext) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Navigate(_Navigation, action_name="navigate"):
    """Open a URL. One that starts with `/` is relative to the base URL."""

    url: Url

    def normalize(self, page: Page) -> Navigate:
        """Raise InvalidInput if the URL may not be opened."""
        page.redact.add_url_password(self.url)
        options = page.context_state.options
        option_name = options.get_option_name("allow_file_urls")
        return replace(
            self, url=navigation.normalize_url(self.url, allow_files=options.allow_file_urls, option_name=option_name)
        )

    async def _navigate(self, context: ActionContext) -> None:
        await navigation.navigate(context.page, self.url, context.input.arm())

    def to_playwright(self, writer: CodeWriter) -> None:
        if writer.expects_download:  # `goto` would throw.
            writer.add_call(
                writer.page, "evaluate", writer.format_page_function("url => { location.href = url }"), self.url
            )
        else:
            writer.add_call(writer.page, "goto", self.url)


class GoBack(_Navigation, action_name="go_back"):
    """Go back in the tab's history."""

    async def _navigate(self, context: ActionContext) -> None:
        await navigation.navigate_history(context.page, -1)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.page, "goBack")


class GoForward(_Navigation, action_name="go_forward"):
    """Go forward in the tab's history."""

    async def _navigate(self, context: ActionContext) -> None:
        await navigation.navigate_history(context.page, 1)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.page, "goForward")


class Reload(_Navigation, action_name="reload"):
    """Reload the page."""

    async def _navigate(self, context: ActionContext) -> None:
        await navigation.reload(context.page)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.page, "reload")


async def prepare_to_leave(page: Page) -> str | None:
    """Stop what would delay a navigation. If the page cannot navigate and must be replaced, return the reason."""
    if page.is_crashed:
        return "had crashed"
    page.raise_if_blocked()
    page.start_setup()
    page.stop_prefetch()  # Otherwise the ping would queue behind a batch of fetches.
    if page.frames.main.navigation:  # The page may answer nothing until it ends.
        await page.session.send("Page.stopLoading")
        page.frames.abandon_navigation(page.target_id)
    return None if await page.tree.is_responsive(page.session, _HUNG_PAGE_TIMEOUT) else "was not responding"
