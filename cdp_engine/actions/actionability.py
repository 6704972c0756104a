"""Retrying an action until its element is actionable."""

from collections.abc import Awaitable, Callable

from ..errors import ActionError, ProtocolError
from ..input.dispatcher import Phase
from ..page.elements.actionability import NotActionableError
from ..page.elements.resolver import (
    Element,
    Target,
    create_not_found_error,
    format_target,
    parse_ref,
    raise_if_stale,
    resolve_target,
)
from ..utils.text import to_single_line
from .action import ActionContext


async def retry_until_actionable[Result](
    context: ActionContext, target: Target, attempt: Callable[[Element], Awaitable[Result]]
) -> Result:
    """Resolve `target` and call `attempt`, again for as long as that raises NotActionableError."""
    page, recorded_count = context.page, len(context.recorded_actions)

    async def resolve_and_attempt() -> Result:
        element = await resolve_target(page, target)
        if not element:
            raise NotActionableError("gone")
        try:
            await raise_if_stale(element, target)
            context.input.arm()
            page.change_tracker.set_action_target(element.key)
            return await attempt(element)
        except ProtocolError:
            if context.input.phase is Phase.INPUT_COMPLETE or await element.exists():
                raise
            error = NotActionableError("gone")
        except NotActionableError as not_actionable:
            error = not_actionable
        context.input.mark_incomplete()
        del context.recorded_actions[recorded_count:]
        raise create_not_found_error(page, target) if error.reason == "gone" and parse_ref(target) else error

    try:
        return await context.retry(resolve_and_attempt, NotActionableError)
    except NotActionableError as error:
        if error.reason == "gone":
            raise create_not_found_error(page, target) from None
        explanation = error.explain(to_single_line(page.redact(error.other_element)))
        raise ActionError(f"{format_target(page, target)} {explanation}. Waited {page.timeouts.action:g} s.") from None
