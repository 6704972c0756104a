"""Whether a text is visible. Waits and assertions share this, so they always agree."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from ...injected import api
from ...locators.candidates import get_text_candidates
from ...locators.model import UNLOCATED, Locator, LocatorPart
from ...snapshot.ax_tree_cache import AXTreeCache
from ...snapshot.snapshot_node import VIRTUALIZED
from ...utils.text_match import build_loose_pattern, build_visible_text_pattern, compile_phrase_pattern
from ..accessibility.document import Document
from ..page import Page
from .resolver import Element
from .selector_generator import generate_frame_locator, generate_locator

UNREAD_FRAME = "A frame is not responding, so its content is unknown."
UNRENDERED_ITEMS = "A virtualised list has items that are not rendered, which were not searched."
FIRST_VISIBLE = (LocatorPart("visible", True), LocatorPart("nth", 0))


@dataclass(frozen=True)
class TextSearch:
    is_visible: bool = False
    text: str = ""
    """The text around the match, or the nearest miss."""
    document: Document | None = None
    scope: Element | None = None
    parts: tuple[LocatorPart, ...] = ()
    """The strictest locator for the match within `scope` or `document`. Empty if Playwright cannot see the text."""

    async def get_locator(self, page: Page, scope_locator: Locator | None) -> Locator:
        """`scope_locator` is the one recorded for the element that was searched."""
        if not self.document or not self.parts:
            return UNLOCATED
        if self.scope:
            start = scope_locator or await generate_locator(self.scope)
            return start.chain(*self.parts) if start.parts else UNLOCATED
        frame = await generate_frame_locator(page, self.document)
        return frame.chain(*self.parts) if frame else UNLOCATED


async def find_visible_text(page: Page, text: str, scope: Element | None) -> TextSearch:
    """Search `scope`, or every frame that was read, for `text` in any case and spacing, as whole words and numbers."""
    spellings, phrase = get_text_candidates(text), build_visible_text_pattern(text)
    arguments = asdict(build_loose_pattern(text)), asdict(phrase), [asdict(part) for part in spellings]
    content = page.tree.get_content_document(scope.document, scope.node_id) if scope else None
    element = None if content else scope
    nearest_miss = ""
    for document in [element.document] if element else get_read_documents(page, content):
        handle = await document.world.get_handle(element.node_id) if element else None
        result = await document.world.call(api.find_visible_text(*arguments, handle))
        if text_match := result["match"]:
            parts = (spellings[text_match["candidateIndex"]], *(() if text_match["isUnique"] else FIRST_VISIBLE))
            return TextSearch(True, result["text"], document, element, parts)
        nearest_miss = nearest_miss or result["text"]
        # A script cannot see closed shadow roots, generated content or a canvas's fallback content.
        if not result["text"] and (regex := compile_phrase_pattern(phrase)).search(page.tree.root.content):
            root_id = element.node_id if element else document.ax_cache.root_id
            if match := regex.search(" ".join(_walk_static_text(document.ax_cache, root_id))):
                return TextSearch(True, match[0])
    return TextSearch(text=nearest_miss)


def get_read_documents(page: Page, root: Document | None = None) -> list[Document]:
    """`root`, or the main document, and the shown frames below it whose content is known."""
    documents = [] if root and root.is_unresponsive else [root or page.tree.main]
    for document in documents:
        documents += [child for child in page.tree.get_child_documents(document) if not child.is_unresponsive]
    return documents


def has_unread_frames(page: Page, scope: Element | None) -> bool:
    """Whether a frame that a search of `scope` covers could not be read, so that a miss proves nothing."""
    content = page.tree.get_content_document(scope.document, scope.node_id) if scope else page.tree.main
    if not content:
        return False
    documents = {
        content,
        *(child for read in get_read_documents(page, content) for child in page.tree.get_child_documents(read)),
    }
    return not documents.isdisjoint(page.tree.get_unread_documents())


def has_unrendered_items(page: Page, scope: Element | None) -> bool:
    path = scope.path if scope else (page.tree.root,)
    return bool(path and path[-1].subtree_flags & VIRTUALIZED)


def describe_unknown_content(page: Page, scope: Element | None) -> str:
    """Sentences to append to a failed search of `scope`, each after a space."""
    caveats = {UNREAD_FRAME: has_unread_frames(page, scope), UNRENDERED_ITEMS: has_unrendered_items(page, scope)}
    return "".join(f" {sentence}" for sentence, applies in caveats.items() if applies)


def _walk_static_text(ax_cache: AXTreeCache, root_id: int) -> Iterator[str]:
    stack = [root_id]
    while stack:
        if (node := ax_cache.nodes.get(stack.pop())) and not node.editable:
            if node.role == "text":
                yield node.name
            stack += reversed(node.children)
