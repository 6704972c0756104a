"""Reports of what has changed on a page since the previous report."""

from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal

from ..snapshot.diff import diff_trees, find_repeated_regions, get_changed_node_ids, update_fingerprints
from ..snapshot.diff_renderer import render_changes
from ..snapshot.snapshot_node import FOCUS, NodePath, SnapshotNode, walk_paths
from ..snapshot.truncation import Scope
from ..utils.text import get_byte_size, to_single_line, truncate
from .dialogs import Dialog
from .downloads import Download
from .event_collector import EventCollector
from .page import Page
from .views import create_renderer, render_view, render_viewport


@dataclass(kw_only=True)
class Report:
    """All its text is escaped and redacted."""

    url: str
    title: str = ""
    moved: bool = False
    """Whether the URL or the title differs from the previous report's."""
    status: str = ""
    """The document's HTTP status, if that is an error."""
    kind: Literal["view", "changes", "unchanged", "unread"] = "unread"
    text: str = ""
    events: list[str] = field(default_factory=list)
    downloads: list[Download] = field(default_factory=list)
    dialog: Dialog | None = None
    file_chooser: bool = False


class Reporter:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._reported_url_and_title = ("", "")
        self._reported_raw_url = ""
        self._event_collector = EventCollector(page)

    def report_events(self, removed_texts: Container[str] = ()) -> Report:
        """Report everything but the tree, without any CDP command. The accompanying diff lists `removed_texts`."""
        page = self._page
        ax_cache = page.tree.main.ax_cache
        title = ax_cache.nodes[ax_cache.root_id].name if ax_cache.root_id in ax_cache.nodes else ""
        url, title = (
            to_single_line(truncate(page.redact(page.url), 500)),
            to_single_line(truncate(page.redact(title), 200)),
        )
        moved, self._reported_url_and_title = (url, title) != self._reported_url_and_title, (url, title)
        self._reported_raw_url = page.url
        return Report(
            url=url,
            title=title,
            moved=moved,
            status=self._get_error_status(),
            events=self._event_collector.pop_events(removed_texts),
            downloads=self._event_collector.pop_downloads(),
            dialog=page.dialogs.current,
            file_chooser=page.dialogs.file_chooser is not None,
        )

    async def report(self, budget: int, *, boxes: bool = False) -> Report:
        """Report the events with a diff, or with a view if no diff fits in `budget`. The tree must be up to date."""
        page = self._page
        old, new = page.change_tracker.baseline, page.tree.root
        scrolled_key = page.change_tracker.pop_scrolled_container()
        changes = diff_trees(old, new) if old and old.key == new.key else None
        if changes == [] and "#" in page.url and self._reported_raw_url != page.url and new.size > budget:
            scrolled_key = scrolled_key or new.key  # A fragment navigation in a page whose view was truncated.
        diff = (
            None
            if changes is None
            else render_changes(changes, create_renderer(page), budget // (2 if scrolled_key else 1))
        )
        if changes and diff is not None:
            update_fingerprints(changes, page.refs)
        kind: Literal["view", "changes", "unchanged"]
        removed_texts: Container[str] = ()
        if old is None or diff is None:
            marked = get_changed_node_ids(changes or ())
            repeated = find_repeated_regions(old, new) if old else set()
            # The bytes that folding the repeated regions saves must not be spent on more rows.
            budget -= min(2 * sum(node.size for node in repeated), budget // 5)
            kind = "view"
            text = await render_view(page, Scope((new,)), budget, marked=marked, repeated=repeated, boxes=boxes)
        elif scrolled_key:
            path = page.tree.get_path(scrolled_key) or (new,)
            view = await render_viewport(
                page, Scope(path, include_root=len(path) > 1), budget - get_byte_size(diff.text)
            )
            kind, text = "view", f"{view}\n{diff.text}".rstrip()
        else:
            text = "\n".join(filter(None, [diff.text, "" if diff.shows_focus else self._render_focus_change(old, new)]))
            removed_texts = diff.removed_texts
            kind = "changes" if text else "unchanged"
        page.change_tracker.mark_reported(new)
        report = self.report_events(removed_texts)
        report.kind, report.text = kind, text
        return report

    def _render_focus_change(self, old: SnapshotNode, new: SnapshotNode) -> str:
        old_path, new_path = _find_focused_path(old), _find_focused_path(new)
        if not new_path or new_path[-1].key in (self._page.change_tracker.action_target, old_path and old_path[-1].key):
            return ""
        return f"- <focused> {create_renderer(self._page).render_node(new_path, 100)}"

    def _get_error_status(self) -> str:
        page, main = self._page, self._page.frames.main
        redirect_chain = page.network.get_redirect_chain(main.loader_id)
        if redirect_chain and redirect_chain[-1].status >= 400:
            return to_single_line(page.redact(f"{redirect_chain[-1].status} {redirect_chain[-1].status_text}".rstrip()))
        if main.is_unreachable:
            failure = redirect_chain[-1].failure if redirect_chain else ""
            return page.context_state.network.get_block_reason(main.url) or failure or "unreachable"
        return ""


def _find_focused_path(root: SnapshotNode) -> NodePath | None:
    focused = [path for path in walk_paths((root,), FOCUS) if path[-1].focused]
    return focused[-1] if focused else None
