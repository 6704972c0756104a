"""Reading the page, or one element of it, without acting."""

from ...errors import ActionError, InvalidInput
from ...injected import api
from ...locators.model import Locator
from .. import views
from ..accessibility.document import RefreshMode
from ..geometry import Box, get_viewport_boxes
from ..page import Page
from .resolver import Target, format_target, require_element, resolve_scope
from .selector_generator import generate_locator


async def take_snapshot(
    page: Page, target: Target | None, budget: int | None, *, depth: int | None, urls: bool, boxes: bool
) -> str:
    is_full_snapshot = budget is None and target is None
    root = await page.refresh_tree(RefreshMode.FULL_FETCH if is_full_snapshot else RefreshMode.THOROUGH)
    text = await views.render_view(page, await resolve_scope(page, target), budget, depth=depth, urls=urls, boxes=boxes)
    if target is None:
        page.change_tracker.mark_reported(root)
    return text


async def get_markdown(page: Page, target: Target | None) -> str:
    await page.refresh_tree()
    if target is None:
        return page.redact(views.render_markdown(page, page.tree.main, page.tree.main.ax_cache.root_id))
    element = await require_element(page, target)
    text = views.render_markdown(page, element.document, element.node_id)
    return page.redact(text or await element.call(api.get_visible_text))  # The tree has no node for a plain wrapper.


async def get_unique_locator(page: Page, target: Target) -> Locator:
    await page.refresh_tree()
    locator = await generate_locator(await require_element(page, target))
    if not locator.parts:
        raise ActionError(
            f"No locator matches {format_target(page, target)} alone. Give the element a name or a test id."
        )
    return locator


async def prepare_screenshot(page: Page, target: Target | None, full_page: bool) -> Box | None:
    """Scroll `target` into view, and return its box in the viewport."""
    if target is None:
        await page.wait_until_ready()
        await page.wait_for_navigation()
        return None
    if full_page:
        raise InvalidInput("Ask for an element or for the full page, not both.")
    await page.refresh_tree()
    element = await require_element(page, target)
    if await element.get_visibility_problem():
        raise ActionError(f"{format_target(page, target)} is not visible.")
    await element.call(api.scroll_into_view)
    await page.tree.main.world.call(api.wait_for_animation_frame())
    return (await get_viewport_boxes(page.tree, element.document, [element.node_id]))[element.node_id]
