"""The sequence that every action follows: prepare, send input, settle, refresh the tree, and emit the steps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..errors import DialogOpen, TargetGone
from ..input.dispatcher import InputDispatcher, Phase
from ..input.keyboard import Keyboard
from ..input.mouse import Mouse
from ..page.accessibility.document import RefreshMode
from ..page.page import Page
from .action import Action, ActionContext
from .outcome import Outcome, Step

_FILE_CHOOSER_CANCELLED = "The open file chooser was cancelled by this action, so no file was given to it."


class ActionRunner:
    """Runs the actions of one page, and holds the input state that outlasts each."""

    def __init__(self, page: Page, emit_steps: Callable[[Sequence[Step]], object]) -> None:
        """`emit_steps` also gets the completed part of an action that fails, such as the first fields of a form."""
        self.keyboard = Keyboard(page)
        self.mouse = Mouse(page, lambda: self.keyboard.modifier_bits)
        self._page = page
        self._emit_steps = emit_steps

    async def run(self, action: Action) -> Outcome:
        page = self._page
        dispatcher = InputDispatcher(page, self.mouse, self.keyboard, cancels_file_chooser=action.cancels_file_chooser)
        context, initial_document_serial = ActionContext(dispatcher), page.frames.main.serial
        try:
            await self._run_to_completion(action, context)
            context.mark_steps_completed()
        finally:
            outcome = self._finish(context, loads=page.frames.main.serial != initial_document_serial)
            if outcome.steps:
                self._emit_steps(outcome.steps)
        return outcome

    async def _run_to_completion(self, action: Action, context: ActionContext) -> None:
        page, dispatcher = self._page, context.input
        try:
            await action.prepare(context)
            await action.run(context)
            dispatcher.mark_complete()
            if action.affects_content:
                await context.settle()
                for check in context.final_checks:
                    await check()
                await context.refresh_tree(RefreshMode.QUICK)
        except DialogOpen:
            if dispatcher.phase is not Phase.INPUT_COMPLETE:
                raise
        except TargetGone:  # A page may close itself in response to an action.
            has_browser_closed = page.session.connection.root.close_error is not None
            if dispatcher.phase is not Phase.INPUT_COMPLETE or page.is_crashed or has_browser_closed:
                raise

    def _finish(self, context: ActionContext, *, loads: bool) -> Outcome:
        page, watcher = self._page, context.input.settle_watcher
        for cleanup in context.cleanups:
            cleanup()
        outcome = Outcome(
            steps=[Step(action, page.tab_id) for action in context.recorded_actions[: context.completed_count]],
            notes=[_FILE_CHOOSER_CANCELLED] * context.input.has_cancelled_file_chooser + context.notes,
            waited=context.settle_result.waited,
            pending=context.settle_result.pending,
            dialog=page.dialogs.current,
            value=context.value,
        )
        if watcher:
            watcher.finish()
            outcome.opened = [popup.tab_id for popup in watcher.new_pages]
            outcome.downloads = watcher.new_downloads
        if outcome.steps and len(outcome.steps) == len(context.recorded_actions):
            opens, download_count = tuple(outcome.opened), len(outcome.downloads)
            outcome.steps[-1] = replace(outcome.steps[-1], opens=opens, downloads=download_count, loads=loads)
        return outcome
