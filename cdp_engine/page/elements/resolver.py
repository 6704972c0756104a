"""From a ref or a locator to one element. The tree must be up to date."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate

from ...errors import ActionError, ElementNotFound, InvalidInput, ProtocolError
from ...injected import api
from ...injected.call import Handle, InjectedCall
from ...locators.model import Locator
from ...locators.parser import parse_locator
from ...snapshot.refs import REF_PATTERN, Fold
from ...snapshot.snapshot_node import NodeKey, NodePath, find_container
from ...snapshot.truncation import Scope
from ...utils.text import to_single_line, truncate
from ..accessibility.document import Document
from ..page import Page
from ..views import create_renderer
from .query import Match, find_matches

Target = str | Locator
"""A ref, a selector or a locator."""

_MAX_LISTED_MATCH_COUNT = 8
_RENDERED_REF = re.compile(r"^(?:(?:[-a-z].* )?\[ref=(\w+)\]:?|ref=(\w+))$")


@dataclass(frozen=True)
class Element:
    page: Page
    document: Document
    node_id: int

    @property
    def key(self) -> NodeKey:
        return self.document.serial, self.node_id

    @property
    def path(self) -> NodePath | None:
        """None if the element has no node of its own in the snapshot."""
        return self.page.tree.get_path(self.key)

    async def call[**Params, Result](
        self,
        build_call: Callable[Concatenate[Handle, Params], InjectedCall[Result]],
        *args: Params.args,
        **kwargs: Params.kwargs,
    ) -> Result:
        """Call a function of `injected.api`, with this element as its first argument."""
        world = self.document.world
        return await world.call(build_call(await world.get_handle(self.node_id), *args, **kwargs))

    async def exists(self) -> bool:
        return await self.get_visibility_problem() != "gone"

    async def get_visibility_problem(self) -> str | None:
        """Return None if the element is visible, and otherwise "gone" or "hidden"."""
        if not self.document.is_current:
            return "gone"
        try:
            return await self.call(api.check_actionability, must_be_enabled=False)
        except ProtocolError:
            return "gone"

    async def describe(self) -> str:
        """Return the element's snapshot line with a ref, for a message."""
        page, path = self.page, self.path
        if not path:
            description = await self.call(api.describe_element)
            return f"{to_single_line(page.redact(description))} [ref={page.refs.get_ref(self.key)}]"
        renderer = create_renderer(page)
        container = find_container(path)
        suffix = f" (in {renderer.render_summary(container[-1])})" if container else ""
        return renderer.render_summary(path[-1], page.refs.issue_ref(path)) + suffix


def parse_ref(target: Target) -> str | None:
    """Accept a bare ref, `ref=...`, or a whole snapshot line. Return None if `target` is not a ref."""
    match = REF_PATTERN.fullmatch(_RENDERED_REF.sub(r"\1\2", target.strip())) if isinstance(target, str) else None
    return match[1] if match else None


def format_target(page: Page, target: Target) -> str:
    return to_single_line(truncate(page.redact(str(target)), 200))


def create_not_found_error(page: Page, target: Target) -> ElementNotFound:
    if ref := parse_ref(target):
        return ElementNotFound(
            f"Ref {ref} not found in the current page snapshot. Take a new snapshot, or find the element again."
        )
    return ElementNotFound(f"{format_target(page, target)} matches no element. Use a ref from a snapshot.")


async def resolve_target(page: Page, target: Target) -> Element | None:
    """Return None if a locator has no match yet. Raise for a detached ref, or for several matches."""
    if ref := parse_ref(target):
        key = _resolve_ref(page, ref)
        if isinstance(key, Fold):
            raise InvalidInput(f"{ref} is a fold, not an element. Take a snapshot of it to see what it holds.")
        document = page.tree.get_document(key[0])
        element = Element(page, document, key[1]) if document else None
        if not element or not (key[1] in element.document.ax_cache.nodes or await element.exists()):
            raise create_not_found_error(page, target)
        return element
    elements = [Element(page, *match) for match in await _find_matches_with_retry(page, to_locator(target))]
    if len(elements) > 1:
        listing = "".join([f"\n- {await element.describe()}" for element in elements[:_MAX_LISTED_MATCH_COUNT]])
        raise ActionError(
            f"{format_target(page, target)} matches {len(elements)} elements. Use the ref of one:{listing}"
        )
    return elements[0] if elements else None


async def _find_matches_with_retry(page: Page, locator: Locator) -> list[Match]:
    """If a navigation replaces the document during the query, query the new document."""
    try:
        return await find_matches(page, locator)
    except ProtocolError:
        await page.refresh_tree()
        return await find_matches(page, locator)


async def enters_unread_frame(page: Page, target: Target) -> bool:
    """Whether `target` is in a frame that could not be read, so that a missing match proves nothing."""
    if not (unread_documents := page.tree.get_unread_documents()):
        return False
    if ref := parse_ref(target):
        key = page.refs.resolve(ref)
        return isinstance(key, tuple) and page.tree.get_document(key[0]) in unread_documents
    parts = to_locator(target).parts
    prefixes = [Locator(parts[:index]) for index, part in enumerate(parts) if part.kind == "frame"]
    owners = [match for prefix in prefixes for match in await find_matches(page, prefix)]
    return any(page.tree.get_content_document(*owner) in unread_documents for owner in owners)


def to_locator(target: Target) -> Locator:
    return parse_locator(target) if isinstance(target, str) else target


async def require_element(page: Page, target: Target) -> Element:
    element = await resolve_target(page, target)
    if not element:
        raise create_not_found_error(page, target)
    return element


async def raise_if_stale(element: Element, target: Target) -> None:
    """Virtualized lists recycle their rows, so a ref may now identify other content. It is rejected once."""
    refs, path = element.page.refs, element.path if parse_ref(target) else None
    if path and refs.is_stale(path):
        line = await element.describe()
        refs.clear_stale(element.key)
        raise ActionError(
            f"{parse_ref(target)} has changed since you saw it, so nothing was done. It is now:\n- {line}\n"
            "Repeat the call if that is still the element you want."
        )


async def resolve_scope(page: Page, target: Target | None) -> Scope:
    """Return the part of the snapshot that an element or a fold covers."""
    if target is None:
        return Scope((page.tree.root,))
    ref = parse_ref(target)
    fold = _resolve_ref(page, ref) if ref else None
    if isinstance(fold, Fold):
        return _get_fold_scope(page, fold, target)
    element = await require_element(page, target)
    if path := element.path:
        return Scope(path, include_root=len(path) > 1)
    return _get_wrapper_scope(element, target)


def _get_fold_scope(page: Page, fold: Fold, target: Target) -> Scope:
    key, part = fold.parent
    path = page.tree.get_path(key, part)
    if not path:
        raise create_not_found_error(page, target)
    return Scope.from_fold(path, fold)


def _get_wrapper_scope(element: Element, target: Target) -> Scope:
    """An element with no snapshot node of its own covers the range of nodes inside it."""
    page, ax_cache = element.page, element.document.ax_cache
    owner = page.tree.get_frame_owner(element.document)
    ancestor_keys = [(element.document.serial, node_id) for node_id in ax_cache.iter_ancestors(element.node_id)]
    ancestor_keys += [(owner[0].serial, owner[1])] if owner else []
    if path := next(filter(None, map(page.tree.get_path, ancestor_keys)), None):
        children = path[-1].children
        indexes = [
            index for index, node in enumerate(children) if element.node_id in ax_cache.iter_ancestors(node.key[1])
        ]
        if indexes:
            return Scope(path, start=indexes[0], stop=indexes[-1] + 1)
        if len(path) > 1:
            return Scope(path, include_root=True)
    raise ActionError(f"{format_target(page, target)} shows nothing of its own. Choose an element around it.")


def _resolve_ref(page: Page, ref: str) -> NodeKey | Fold:
    if target := page.refs.resolve(ref):
        return target
    if other := next((other for other in page.context_state.ledger.pages if other.refs.resolve(ref)), None):
        raise ElementNotFound(
            f"Ref {ref} not found in the current page snapshot: it belongs to tab {other.tab_id}, "
            f"and this is {page.tab_id}. Select that tab, or pass it as `tab`."
        )
    raise create_not_found_error(page, ref)
