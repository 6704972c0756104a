"""Adds the state of a call's tab to its response: the URL and title, the changes, modal states and events."""

from cdp_engine import EngineError, Report, Tab

from .response import ModalState, PageInfo, Response
from .tab_reporter import TabReporter
from .tool_context import ToolContext

_MIN_CHANGES_BUDGET = 500


async def add_page_report(
    context: ToolContext, tab_reporter: TabReporter, response: Response, *, is_page_readable: bool
) -> None:
    """If the call's tab has closed, the report is of its opener, or else of the current tab."""
    tab = used_tab = context.locked_tab
    if tab and context.browser_session.was_closed_individually(tab):
        tab_reporter.add_downloads(response, tab.report_events().downloads)
        response.add_event(f"Tab {tab.id} has closed.")
        successor = tab.opener or context.tabs.current
        tab = await context.lock_tab(successor) if successor else None
    if not tab or tab.is_closed:
        return
    report = None
    if response.includes_changes and is_page_readable and context.settings.snapshot_mode != "none":
        refresh = response.needs_tree_refresh or tab is not used_tab
        report = await _report_changes(tab, response, refresh=refresh, boxes=context.settings.snapshot_boxes)
    report = report or tab.report_events()
    _add_content(response, report)
    has_switched_tabs = tab is not used_tab or (response.includes_tabs and response.includes_changes)
    if report.moved or has_switched_tabs or response.snapshot is not None:
        http_status = "" if response.error else report.status
        response.page = PageInfo(report.url, report.title, http_status, tab.id if len(context.tabs.all) > 1 else "")
    if report.dialog:
        response.modal_states.append(ModalState(str(report.dialog), "browser_handle_dialog"))
    if report.file_chooser:
        response.modal_states.append(ModalState("File chooser", "browser_file_upload"))
    response.events += report.events
    tab_reporter.add_downloads(response, report.downloads)


async def _report_changes(tab: Tab, response: Response, *, refresh: bool, boxes: bool) -> Report | None:
    """The client did not ask for the changes, so they get only the budget that the results leave."""
    budget = response.allocate_changes_budget()
    if budget < _MIN_CHANGES_BUDGET and (response.results or response.snapshot):
        response.add_event("The results left no room for the page's changes. Call browser_snapshot to see the page.")
        return None
    try:
        return await tab.report(max(budget, _MIN_CHANGES_BUDGET), refresh=refresh, boxes=boxes)
    except EngineError as error:
        if not response.error and not tab.dialog:
            response.add_event(f"The page could not be read. {error}")
        return None


def _add_content(response: Response, report: Report) -> None:
    match report.kind:
        case "view":
            response.set_snapshot(report.text)
        case "changes":
            response.changes = report.text
        case "unchanged" if not response.error and response.snapshot is None:
            response.changes = ""
