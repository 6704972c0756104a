"""Generating a locator that matches exactly one element. The injected script builds it, in one call per frame."""

import re
from dataclasses import asdict
from itertools import takewhile

from ...errors import ProtocolError
from ...injected import api
from ...locators.model import UNLOCATED, Locator, LocatorPart
from ...protocol import Json
from ...utils.text_match import normalize_text
from ..accessibility.document import Document
from ..page import Page
from .query import find_matches
from .resolver import Element

_IDENTITY_ONLY = re.compile(r"(?:[\w\s>*#-]|:nth-(?:child|of-type)\(\d+\))+")


def has_conditions(locator: Locator) -> bool:
    """Whether `locator` tests more than a tag, an id or an index, which a generated locator might not test."""
    return not all(
        part.kind in ("nth", "frame") or (part.kind == "css" and _IDENTITY_ONLY.fullmatch(str(part.value)))
        for part in locator.parts
    )


async def generate_locator(element: Element, *, for_pointer: bool = False, preferred: Locator | None = None) -> Locator:
    """`UNLOCATED` if there is none. `for_pointer` takes the label of a checkbox that the pointer cannot reach.

    `preferred` is kept if Playwright would act on the same element through it.
    """
    try:
        if preferred and not _reveals_secret(element.page, preferred):
            inner_parts = list(takewhile(lambda part: part.kind != "frame", reversed(preferred.parts)))[::-1]
            if await element.call(api.is_unique_match, [asdict(part) for part in inner_parts], for_pointer=for_pointer):
                return preferred
        frame_locator = await generate_frame_locator(element.page, element.document)
        return UNLOCATED if frame_locator is None else await _generate_in_document(element, frame_locator, for_pointer)
    except ProtocolError:
        return UNLOCATED


async def generate_frame_locator(page: Page, document: Document) -> Locator | None:
    """Return the locator prefix that enters `document`: empty for the main one, None if there is none."""
    if not (owner := page.tree.get_frame_owner(document)):
        return Locator(())
    owner_locator = await generate_locator(Element(page, *owner))
    return owner_locator.chain(LocatorPart("frame")) if owner_locator.parts else None


async def _generate_in_document(element: Element, frame_locator: Locator, for_pointer: bool) -> Locator:
    page = element.page

    for uses_page_text in (True, False):
        parts = await element.call(api.generate_locator, uses_page_text=uses_page_text, for_pointer=for_pointer)
        if parts and not _reveals_secret(page, locator := frame_locator.chain(*map(_parse_part, parts))):
            return locator
    # The accessibility tree includes closed shadow roots. A replay can use such a locator, but Playwright cannot.
    if (node := element.document.ax_cache.nodes.get(element.node_id)) and node.role:
        locator = frame_locator.chain(LocatorPart("role", node.role, True, normalize_text(node.name)))
        expected = [(element.document, element.node_id)]
        if not _reveals_secret(page, locator) and await find_matches(page, locator) == expected:
            return locator
    return UNLOCATED


def _reveals_secret(page: Page, locator: Locator) -> bool:
    return any(page.redact(text) != text for text in locator.iter_texts())


def _parse_part(payload: Json) -> LocatorPart:
    value = payload["value"]
    if isinstance(value, dict):
        value = Locator(tuple(map(_parse_part, value["parts"])))
    return LocatorPart(payload["kind"], value, payload.get("exact", False), payload.get("name"))
