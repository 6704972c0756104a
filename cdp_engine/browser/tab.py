"""The public interface of one tab."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Protocol

from ..actions.action import Action
from ..actions.assertions import ExpectFailure, VerifyElement, VerifyList, VerifyText, VerifyValue
from ..actions.check import Check, Uncheck
from ..actions.click import Click, Hover
from ..actions.dialog import AcceptDialog, DismissDialog
from ..actions.drag import Drag, Drop
from ..actions.emulate import Emulate
from ..actions.evaluate import Evaluate
from ..actions.fill import Fill
from ..actions.form import Field, FillForm
from ..actions.keyboard import KeyDown, KeyUp, PressKey
from ..actions.mouse import ClickAt, DragBetween, MouseDown, MouseUp, MoveMouse, Wheel
from ..actions.navigate import GoBack, GoForward, Navigate, Reload, prepare_to_leave
from ..actions.outcome import Outcome, Step
from ..actions.runner import ActionRunner
from ..actions.scroll import Direction, Scroll
from ..actions.select import Select
from ..actions.storage import ClearStorage, RemoveStorageItem, SetStorageItem
from ..actions.tabs import CloseTab
from ..actions.upload import PathArgument, Upload, to_path_list
from ..actions.wait import WaitFor
from ..input.mouse import Button
from ..locators.model import Locator
from ..network.request_log import Request
from ..page import views
from ..page.accessibility.document import RefreshMode
from ..page.console import LEVELS, ConsoleMessage, Level
from ..page.dialogs import Dialog
from ..page.downloads import Download
from ..page.elements import inspection
from ..page.elements.resolver import Target
from ..page.emulation import Emulation
from ..page.page import Page
from ..page.reporter import Report, Reporter
from ..page.screenshot import ImageType, Screenshot, print_to_pdf, take_screenshot
from ..page.web_storage import StorageKind
from ..utils.coercion import to_string_tuple

ACTION_BUDGET = 4000
REPLY_BUDGET = 20_000

type StepListener = Callable[[Tab, Sequence[Step]], object]


class TabOwner(Protocol):
    """What a tab, and a recording of it, need of its `Context`."""

    id: str | None
    tabs: list[Tab]

    async def new_tab(self) -> Tab: ...

    async def activate_page(self, page: Page) -> None: ...


class Tab:
    """A target is a ref from a snapshot, a CSS selector or a Playwright locator. Budgets are in UTF-8 bytes.

    An action returns once what it caused has settled; `report` then says what changed. Make one call at a time on
    a tab, holding `turn` if several tasks share it.
    """

    def __init__(self, context: TabOwner, page: Page) -> None:
        self.context = context
        self.id: str = page.tab_id
        """Such as "t1". Contexts that share a ledger never repeat one."""
        self.turn: asyncio.Lock = asyncio.Lock()
        """Hold it around calls if several tasks share the tab."""
        self._step_listeners: list[StepListener] = []
        self._set_page(page)

    @property
    def url(self) -> str:
        return self.page.url if self.page.sessions else self.page.initial_url

    @property
    def is_closed(self) -> bool:
        return self.page.session.close_error is not None

    @property
    def dialog(self) -> Dialog | None:
        return self.page.dialogs.current

    @property
    def opener(self) -> Tab | None:
        return next((tab for tab in self.context.tabs if tab.page is self.page.opener), None)

    @property
    def downloads(self) -> list[Download]:
        """The newest hundred."""
        return self.page.downloads.get_after(0)

    @property
    def emulation(self) -> Emulation:
        return self.page.emulation

    @property
    def has_held_input(self) -> bool:
        """Whether a mouse button or a key is down."""
        return bool(self._runner.mouse.buttons or self._runner.keyboard.held_keys)

    def release_input(self) -> None:
        """Release every held button and key, without dropping what is being dragged."""
        self._runner.mouse.release_all()
        self._runner.keyboard.release_all()

    @contextmanager
    def listen_for_steps(self, listener: StepListener) -> Iterator[None]:
        """Within the block, `listener` gets each action's completed steps. `Recording.add` is such a listener."""
        self._step_listeners.append(listener)
        try:
            yield
        finally:
            self._step_listeners.remove(listener)

    async def is_responsive(self, timeout: float) -> bool:
        return await self.page.tree.is_responsive(self.page.session, timeout)

    async def perform(self, action: Action) -> Outcome:
        """Run any action, such as that of a `Step`. A navigation first replaces a hung or crashed page."""
        if not isinstance(action, Navigate):
            return await self._runner.run(action)
        action = action.normalize(self.page)
        if failure := await prepare_to_leave(self.page):
            await self._replace_page()
        outcome = await self._runner.run(action)
        if failure:
            outcome.notes.append(f"The tab {failure}, so it was replaced. Its history and session storage are lost.")
        return outcome

    # Reading

    async def title(self) -> str:
        """As the browser knows it, so it works while the page is busy. It is page text, not escaped or redacted."""
        reply = await self.page.session.connection.root.send("Target.getTargetInfo", {"targetId": self.page.target_id})
        return str(reply["targetInfo"]["title"])

    async def snapshot(
        self,
        target: Target | None = None,
        *,
        budget: int | None = REPLY_BUDGET,
        depth: int | None = None,
        urls: bool = False,
        boxes: bool = False,
    ) -> str:
        """The page, an element or a fold. With no budget it is whole."""
        return await inspection.take_snapshot(self.page, target, budget, depth=depth, urls=urls, boxes=boxes)

    async def find(
        self,
        text: str | None = None,
        *,
        regex: str | None = None,
        budget: int | None = REPLY_BUDGET,
        max_results: int | None = None,
    ) -> str:
        """The snapshot's lines that hold `text`, in any case, or match `regex`."""
        await self.page.refresh_tree(RefreshMode.THOROUGH)
        return views.render_matches(self.page, text, regex, budget, max_results)

    async def markdown(self, target: Target | None = None) -> str:
        """The page or an element as Markdown, without refs."""
        return await inspection.get_markdown(self.page, target)

    async def report(self, budget: int = ACTION_BUDGET, *, refresh: bool = True, boxes: bool = False) -> Report:
        """What has changed since the last report or snapshot. Straight after an action it needs no `refresh`."""
        if self.page.blocking_error:
            return self.report_events()
        if refresh:
            await self.page.refresh_tree()
        return await self._reporter.report(budget, boxes=boxes)

    def report_events(self) -> Report:
        """A report without the page's content. It sends no command, so it works on a page that hangs."""
        return self._reporter.report_events()

    async def locator(self, target: Target) -> Locator:
        """A Playwright locator that matches this element alone."""
        return await inspection.get_unique_locator(self.page, target)

    async def screenshot(
        self,
        target: Target | None = None,
        *,
        full_page: bool = False,
        image_type: ImageType = "png",
        css_pixels: bool = True,
        omit_background: bool = False,
    ) -> Screenshot:
        """The viewport, an element or the full page. The last scrolls where it must, and restores the position."""
        return await take_screenshot(
            self.page,
            box=await inspection.prepare_screenshot(self.page, target, full_page),
            full_page=full_page,
            image_type=image_type,
            css_pixels=css_pixels,
            omit_background=omit_background,
        )

    async def pdf(self) -> bytes:
        await self.page.wait_until_ready()
        return await print_to_pdf(self.page)

    def console_messages(self, level: Level = "info", *, all_pages: bool = False) -> tuple[list[ConsoleMessage], int]:
        """The messages at least as severe as `level`, and how many older entries were dropped."""
        console = self.page.console
        start, levels = 0 if all_pages else console.page_start, LEVELS[: LEVELS.index(level) + 1]
        messages = [message for message in console.log.get_after(start) if message.level in levels]
        return messages, console.log.count_dropped_after(start)

    def requests(self, *, all_pages: bool = False) -> tuple[list[Request], int]:
        """The requests, and how many older ones were dropped."""
        network = self.page.network
        start = 0 if all_pages else network.page_start
        return network.log.get_after(start), network.log.count_dropped_after(start)

    # Navigation

    async def navigate(self, url: str) -> Outcome:
        """A hung or crashed page is replaced first."""
        return await self.perform(Navigate(url=url))

    async def go_back(self) -> Outcome:
        return await self.perform(GoBack())

    async def go_forward(self) -> Outcome:
        return await self.perform(GoForward())

    async def reload(self) -> Outcome:
        return await self.perform(Reload())

    async def bring_to_front(self) -> None:
        """It has no effect in an attached browser, whose owner keeps the focus."""
        await self.context.activate_page(self.page)

    async def close(self) -> Outcome:
        return await self.perform(CloseTab())

    # Actions on elements

    async def click(
        self, target: Target, *, button: Button = "left", double: bool = False, modifiers: Sequence[str] = ()
    ) -> Outcome:
        modifiers = to_string_tuple("modifiers", modifiers)
        return await self.perform(Click(target=target, button=button, double=double, modifiers=modifiers))

    async def hover(self, target: Target) -> Outcome:
        return await self.perform(Hover(target=target))

    async def type(self, target: Target, text: str, *, slowly: bool = False, submit: bool = False) -> Outcome:
        """Replace the field's content or, `slowly`, add to it key by key. A secret's name types its value."""
        return await self.perform(Fill(target=target, text=text, slowly=slowly, submit=submit))

    async def select(self, target: Target, values: Sequence[str]) -> Outcome:
        """Select options of a select by label, or else by value; or one of a combobox's list by label."""
        return await self.perform(Select(target=target, values=to_string_tuple("values", values)))

    async def set_checked(self, target: Target, checked: bool = True) -> Outcome:
        return await self.perform((Check if checked else Uncheck)(target=target))

    async def fill_form(self, fields: Sequence[Field]) -> Outcome:
        """Fill in order, and stop at the first failure."""
        return await self.perform(FillForm(fields=fields))

    async def drag(self, source: Target, destination: Target) -> Outcome:
        return await self.perform(Drag(target=source, destination=destination))

    async def drop(self, target: Target, paths: PathArgument = (), data: Mapping[str, str] | None = None) -> Outcome:
        """Drop files, or data by MIME type, as if from another program."""
        return await self.perform(Drop(target=target, paths=to_path_list(paths), data=data or {}))

    async def upload(self, paths: PathArgument) -> Outcome:
        """Answer the file chooser that a click has opened. No paths cancels it."""
        return await self.perform(Upload(paths=to_path_list(paths)))

    async def scroll(self, direction: Direction, target: Target | None = None, amount: float | None = None) -> Outcome:
        """The next report shows what is then in view."""
        return await self.perform(Scroll(target=target, direction=direction, amount=amount))

    # Actions on the page

    async def press_key(self, key: str) -> Outcome:
        """A key or a chord, such as "Enter" or "ControlOrMeta+a"."""
        return await self.perform(PressKey(key=key))

    async def key_down(self, key: str) -> Outcome:
        """Hold one key until `key_up`. A held modifier applies to later keys and clicks."""
        return await self.perform(KeyDown(key=key))

    async def key_up(self, key: str) -> Outcome:
        return await self.perform(KeyUp(key=key))

    async def evaluate(self, source: str, target: Target | None = None) -> Outcome:
        """Run an expression, or a function that receives `target`. The result is the outcome's `value`."""
        return await self.perform(Evaluate(target=target, source=source))

    async def handle_dialog(self, accept: bool, text: str | None = None) -> Outcome:
        return await self.perform((AcceptDialog if accept else DismissDialog)(text=text))

    async def emulate(self, emulation: Emulation) -> Outcome:
        """Change this tab's screen, device or media. Start from `tab.emulation` to keep the rest."""
        return await self.perform(Emulate.from_difference(self.emulation, emulation))

    async def set_storage_item(self, kind: StorageKind, key: str, value: str) -> Outcome:
        """Unlike `WebStorage.update`, it is a step. A secret's name sets its value."""
        return await self.perform(SetStorageItem(kind=kind, item=key, value=value))

    async def remove_storage_item(self, kind: StorageKind, key: str) -> Outcome:
        """The outcome's `value` is whether the item existed."""
        return await self.perform(RemoveStorageItem(kind=kind, item=key))

    async def clear_storage(self, kind: StorageKind) -> Outcome:
        return await self.perform(ClearStorage(kind=kind))

    # Waits and checks. A check retries until the action timeout, and then raises CheckFailed.

    async def wait_for(
        self,
        text: str | None = None,
        *,
        text_gone: str | None = None,
        target: Target | None = None,
        seconds: float | None = None,
    ) -> Outcome:
        """With a condition, `seconds` is the timeout. `target` narrows where the text is, or is itself awaited."""
        return await self.perform(
            WaitFor(target=target or None, text=text or "", text_gone=text_gone or "", seconds=seconds)
        )

    async def verify_text(self, text: str, within: Target | None = None, *, not_yet: bool = False) -> Outcome:
        """The text is visible, as whole words and numbers. `not_yet` records a check that has to fail for now."""
        assertion = VerifyText(target=within or None, text=text)
        return await self.perform(ExpectFailure(assertion=assertion) if not_yet else assertion)

    async def verify_element(self, role: str, name: str = "", *, not_yet: bool = False) -> Outcome:
        """An element with `role`, whose name is `name` or holds it as whole words, is visible."""
        assertion = VerifyElement(role=role, name=name)
        return await self.perform(ExpectFailure(assertion=assertion) if not_yet else assertion)

    async def verify_list(self, target: Target, items: Sequence[str]) -> Outcome:
        """Each item's text is visible within `target`."""
        return await self.perform(VerifyList(target=target, items=to_string_tuple("items", items)))

    async def verify_value(self, target: Target, value: str) -> Outcome:
        """A text, an option's label or value, or "true" or "false". A secret goes by its name."""
        return await self.perform(VerifyValue(target=target, value=value))

    # Actions by coordinates, in CSS pixels of the viewport

    async def click_at(
        self, x: float, y: float, *, button: Button = "left", count: int = 1, hold: float = 0
    ) -> Outcome:
        """`hold` is in seconds."""
        return await self.perform(ClickAt(x=x, y=y, button=button, count=count, hold=hold))

    async def move_mouse(self, x: float, y: float) -> Outcome:
        return await self.perform(MoveMouse(x=x, y=y))

    async def mouse_down(self, button: Button = "left") -> Outcome:
        return await self.perform(MouseDown(button=button))

    async def mouse_up(self, button: Button = "left") -> Outcome:
        return await self.perform(MouseUp(button=button))

    async def drag_between(self, start: tuple[float, float], end: tuple[float, float]) -> Outcome:
        return await self.perform(DragBetween(start=start, end=end))

    async def wheel(self, across: float, down: float) -> Outcome:
        return await self.perform(Wheel(across=across, down=down))

    def _set_page(self, page: Page) -> None:
        self.page = page
        self._runner = ActionRunner(page, self._emit_steps)
        self._reporter = Reporter(page)

    def _emit_steps(self, steps: Sequence[Step]) -> None:
        for listener in self._step_listeners:
            listener(self, steps)

    async def _replace_page(self) -> None:
        """The new page is opened first, since a browser with a window exits with its last tab."""
        old_page, spare_tab = self.page, await self.context.new_tab()
        self.context.tabs.remove(spare_tab)
        spare_tab.page.tab_id = self.id
        self._set_page(spare_tab.page)
        await self.page.emulate(old_page.emulation)
        await old_page.close()
