"""The page as text for the caller: snapshots, search results and Markdown."""

import asyncio
from collections.abc import Container

from ..errors import InvalidInput
from ..snapshot import search
from ..snapshot.markdown import to_markdown
from ..snapshot.refs import SnapshotNodeId
from ..snapshot.renderer import NodeRenderer
from ..snapshot.snapshot_node import NodeKey, SnapshotNode
from ..snapshot.truncation import UNLIMITED, Scope, TruncatedView
from ..utils.origins import get_origin_prefix
from ..utils.text_match import compile_regex_matcher, compile_text_matcher
from .accessibility.document import MAX_NODE_COUNT, Document
from .geometry import get_viewport_boxes
from .page import Page

_MAX_BOX_COUNT = 20_000


def create_renderer(page: Page, *, urls: bool = False) -> NodeRenderer:
    return NodeRenderer(page.refs, page.redact, urls, get_origin_prefix(page.url))


async def render_view(
    page: Page,
    scope: Scope,
    budget: int | None,
    *,
    depth: int | None = None,
    urls: bool = False,
    boxes: bool = False,
    marked: Container[SnapshotNodeId] = (),
    repeated: Container[SnapshotNode] = (),
) -> str:
    """Render all of `scope` if it fits in `budget`, and otherwise its top nodes by priority. Needs a fresh tree."""
    renderer = create_renderer(page, urls=urls)

    def create_view() -> TruncatedView:
        limit = UNLIMITED if budget is None else budget
        return TruncatedView(scope, renderer, limit, max_depth=depth, boxes=boxes, repeated=repeated)

    view = create_view()
    if not view.show_all():
        view = create_view()
        if len(scope.path) == 1 and not scope.start and scope.stop is None:
            view.show_by_priority(await page.tree.get_visible_keys(), marked)
        else:
            view.show_outline()
            view.show_in_order()
    if boxes:
        keys = [node.key for node in view.iter_shown_nodes() if node.has_ref and node.key[1] > 0]
        renderer.boxes = await _format_boxes(page, keys[:_MAX_BOX_COUNT])
    return view.render()


async def render_viewport(page: Page, scope: Scope, budget: int) -> str:
    """Render only the nodes of `scope` that are in the viewport."""
    visible_keys = await page.tree.get_visible_keys()
    view = TruncatedView(scope, create_renderer(page), budget)
    view.show_matching(lambda node: node.key in visible_keys)
    return view.render()


def render_matches(page: Page, text: str | None, regex: str | None, budget: int | None, max_results: int | None) -> str:
    if bool(text) == bool(regex):
        raise InvalidInput("Give either text or regex.")
    matcher = compile_text_matcher(text) if text else compile_regex_matcher(regex or "")
    renderer = create_renderer(page, urls=True)
    unread_parts = [_describe_unread_frame(page, renderer, document) for document in page.tree.get_unread_documents()]
    if any(document.is_too_large and document.is_partial for document in page.tree.documents):
        unread_parts.append(f"off-screen content, as the page has over {MAX_NODE_COUNT} nodes.")
    limit = UNLIMITED if budget is None else budget
    return search.search_tree(page.tree.root, matcher, renderer, limit, max_results, unread_parts)


def _describe_unread_frame(page: Page, renderer: NodeRenderer, document: Document) -> str:
    owner = page.tree.get_frame_owner(document)
    path = page.tree.get_path((owner[0].serial, owner[1])) if owner else None
    if not path or not path[-1].has_ref:
        return f"a frame that {document.unread_reason}."
    frame = renderer.render_summary(
        SnapshotNode(path[-1].key, path[-1].role, path[-1].name), renderer.refs.issue_ref(path), limit=60
    )
    return f"{frame}, which {document.unread_reason}."


def render_markdown(page: Page, document: Document, node_id: int) -> str:
    if document.unread_reason:
        return f"(Not read: this frame {document.unread_reason}.)"
    if document.is_unresponsive:
        return "(This frame could not be loaded.)"
    renderer = create_renderer(page)
    frames = {
        child.frame.owner_id: render_markdown(page, child, child.ax_cache.root_id)
        for child in page.tree.get_child_documents(document)
    }
    return to_markdown(document.ax_cache, node_id, frames, renderer.shorten_url)


async def _format_boxes(page: Page, keys: list[NodeKey]) -> dict[NodeKey, str]:
    async def format_document_boxes(document: Document) -> dict[NodeKey, str]:
        node_ids = [node_id for serial, node_id in keys if serial == document.serial]
        boxes = await get_viewport_boxes(page.tree, document, node_ids) if node_ids else {}
        return {(document.serial, node): ",".join(str(round(value)) for value in box) for node, box in boxes.items()}

    parts = await asyncio.gather(
        *(format_document_boxes(document) for document in page.tree.documents if not document.is_unresponsive)
    )
    return {key: box for part in parts for key, box in part.items()}
