"""Steps as Playwright statements. Each action writes its own; this adds what Playwright must be told around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..actions.action import Category, ReplayableAction
from ..actions.code_writer import Code, CodeWriter, NotExportableError
from ..actions.dialog import AnswerDialog
from ..actions.fields import ConcealedText, FieldKind, get_pieces, map_values
from ..actions.outcome import Step
from ..actions.tabs import CloseTab, NewTab, WaitForClose
from ..actions.upload import Upload
from ..errors import InvalidInput
from ..locators.source_code import Language, to_snake_case
from ..utils.redaction import Redactor
from ..utils.text import truncate
from .redaction import conceal_action

_MAX_SHOWN_LINE_LENGTH = 600
_MAX_CONSECUTIVE_DIALOG_COUNT = 50


def code_of(steps: Sequence[Step], language: Language, redact: Redactor) -> list[str]:
    """Lines of code to show for `steps`, without secrets, and each as if its tab were `page`."""
    lines = []
    for step in steps:
        writer = CodeWriter(language, expects_download=bool(step.downloads))
        try:
            conceal_action(step.action, redact).to_playwright(writer)
        except NotExportableError as error:
            writer.lines = [writer.format_comment(str(error))]
        for line in writer.lines:
            is_too_long = len(line) > _MAX_SHOWN_LINE_LENGTH
            lines.append(f"{truncate(line, 120)} {writer.format_comment('(shortened)')}" if is_too_long else line)
    return lines


@dataclass
class _StepGroup:
    """A step with the effects that later steps respond to. Playwright must listen for those before the step."""

    step: Step
    dialog_answers: list[AnswerDialog] = field(default_factory=list)
    opens_file_chooser: bool = False


class TestBodyWriter:
    def __init__(self, writer: CodeWriter, steps: Sequence[Step], context_options: dict[str, object]) -> None:
        """`steps` must be concealed. `context_options` are for any further contexts."""
        self._writer, self._groups, self._context_options = writer, _group_steps(steps), context_options
        self._page_variables = {steps[0].tab: "page"}
        self._declared_variables: set[str] = set()

    def write(self) -> Iterator[str]:
        for index, group in enumerate(self._groups):
            try:
                yield from self._write_group(group, self._groups[index + 1 :])
            except NotExportableError as error:
                raise InvalidInput(f"A {group.step.action.action_name} step cannot be exported. {error}") from None

    def _write_group(self, group: _StepGroup, later_groups: Sequence[_StepGroup]) -> Iterator[str]:
        step, action = group.step, group.step.action
        if isinstance(action, NewTab):
            yield from self._declare_context(action.context)
            if step is self._groups[0].step:  # The fixture is that tab.
                return
        writer = CodeWriter(
            self._writer.language,
            self._get_page_variable(step.tab),
            expects_download=bool(step.downloads),
            used_names=self._writer.used_names,
        )
        if len(group.dialog_answers) > _MAX_CONSECUTIVE_DIALOG_COUNT:
            raise NotExportableError(f"It opens over {_MAX_CONSECUTIVE_DIALOG_COUNT} dialogs.")
        if group.dialog_answers:
            first_answer, *later_answers = group.dialog_answers
            yield first_answer.format_listener(writer, *later_answers) + ";" * (not writer.is_python)
        popups = [self._get_page_variable(tab_id) for tab_id in step.opens]
        if len(popups) > 1 and any(other.step.tab in step.opens for other in later_groups):
            raise NotExportableError("It opens several tabs, and Playwright does not promise their order.")
        events = dict.fromkeys(popups[:1], "page")
        events |= {"download": "download"} if step.downloads else {}
        events |= {"fileChooser": "filechooser"} if group.opens_file_chooser else {}
        map_values(action, _prepend_base_url).to_playwright(writer)
        lines = writer.lines
        if action.can_open_popup and isinstance(_get_next_action(step.tab, later_groups), WaitForClose):
            lines = _allow_page_to_close(writer, action)
        yield from self._wrap_in_event_waits(writer, events, lines)
        yield from self._write_effect_checks(step, later_groups)

    def _write_effect_checks(self, step: Step, later_groups: Sequence[_StepGroup]) -> list[str]:
        writer = CodeWriter(self._writer.language)
        if step.downloads:
            failure = writer.format_await(writer.format_call("download", "failure"))
            writer.add_statement(f"assert {failure} is None" if writer.is_python else f"expect({failure}).toBeNull()")
        # A page's controls may be there before the scripts that make them work.
        loads_unawaited = step.loads and step.action.category is not Category.NAVIGATION
        for tab_id in [step.tab] * loads_unawaited + list(step.opens):
            if not isinstance(_get_next_action(tab_id, later_groups), CloseTab | WaitForClose):
                writer.add_call(self._page_variables[tab_id], "waitForLoadState")
        return writer.lines

    def _wrap_in_event_waits(self, writer: CodeWriter, events: dict[str, str], lines: list[str]) -> Iterator[str]:
        """`events` maps each variable to the event whose value it receives."""
        sources = {name: writer.context if event == "page" else writer.page for name, event in events.items()}
        if not writer.is_python:
            for name, event in events.items():
                yield self._assign(f"{name}Promise", writer.format_call(sources[name], "waitForEvent", event))
            yield from lines
            yield from (self._assign(name, f"await {name}Promise") for name in events)
        elif events:
            variables = {name: to_snake_case(name) for name in events}
            waits = [
                f"{sources[name]}.expect_{'page' if event == 'page' else variables[name]}() as {variables[name]}_info"
                for name, event in events.items()
            ]
            yield f"with {', '.join(waits)}:"
            yield from (f"    {line}" for line in lines)
            yield from (f"{variable} = {variable}_info.value" for variable in variables.values())
        else:
            yield from lines

    def _declare_context(self, index: int) -> Iterator[str]:
        writer, variable = self._writer, f"context{index or ''}"
        if variable in self._declared_variables:
            return
        browser = writer.format_getter(writer.context, "browser") + "!" * (not writer.is_python)
        new_context = writer.format_await(writer.format_call(browser, "newContext", **self._context_options))
        yield self._assign(variable, new_context if index else writer.context)

    def _get_page_variable(self, tab_id: str) -> str:
        return self._page_variables.setdefault(tab_id, f"page{len(self._page_variables)}")

    def _assign(self, variable: str, code: str) -> str:
        is_declared = variable in self._declared_variables
        self._declared_variables.add(variable)
        if self._writer.is_python:
            return f"{variable} = {code}"
        is_reused = variable.startswith(("download", "fileChooser"))
        return f"{'' if is_declared else 'let ' if is_reused else 'const '}{variable} = {code};"


def _group_steps(steps: Sequence[Step]) -> list[_StepGroup]:
    groups: list[_StepGroup] = []
    for step in steps:
        page_groups = (group for group in reversed(groups) if group.step.action.category is not Category.NETWORK)
        if isinstance(step.action, AnswerDialog) and (group := next(page_groups, None)):
            cause = group.step
            group.dialog_answers.append(step.action)
            opens = tuple(dict.fromkeys(cause.opens + step.opens))
            loads = cause.loads or (step.loads and step.tab == cause.tab)
            group.step = replace(cause, opens=opens, downloads=cause.downloads + step.downloads, loads=loads)
            continue
        if isinstance(step.action, Upload):
            causes = (group for group in reversed(groups) if group.step.action.can_open_popup)
            if opener := next((group for group in causes if group.step.tab == step.tab), None):
                opener.opens_file_chooser = True
        groups.append(_StepGroup(step))
    return groups


def _get_next_action(tab_id: str, later_groups: Sequence[_StepGroup]) -> ReplayableAction:
    """The end of a test closes every tab."""
    return next((group.step.action for group in later_groups if group.step.tab == tab_id), CloseTab())


def _prepend_base_url(kind: FieldKind, value: str) -> object:
    return (
        ConcealedText(Code("BASE_URL"), *get_pieces(value))
        if kind is FieldKind.URL and value.startswith("/")
        else value
    )


def _allow_page_to_close(writer: CodeWriter, action: ReplayableAction) -> list[str]:
    """Playwright fails a call that closes its page before it is answered. A page that closed earlier still fails."""
    body, writer.lines = writer.lines, []
    message, is_closed = writer.format_value("has been closed"), writer.format_call(writer.page, "isClosed")
    if target := getattr(action, "target", None):
        writer.add_call(writer.locate(target), "waitFor", state="attached")
    else:
        writer.add_statement(f"assert not {is_closed}" if writer.is_python else f"expect({is_closed}).toBe(false)")
    if writer.is_python:
        handler = ["except Exception as error:", f"    if {message} not in str(error):", "        raise"]
        return [*writer.lines, "try:", *(f"    {line}" for line in body), *handler]
    handler = ["} catch (error) {", f"  if (!String(error).includes({message})) throw error;", "}"]
    return [*writer.lines, "try {", *(f"  {line}" for line in body), *handler]
