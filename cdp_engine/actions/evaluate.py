"""Running the caller's JavaScript."""

import re
from dataclasses import dataclass, replace

from ..page.elements.resolver import Element, Target
from ..page.evaluation import evaluate
from .action import ActionContext, ReplayableAction
from .actionability import retry_until_actionable
from .code_writer import Code, CodeWriter
from .fields import ConcealedText, get_pieces

_FUNCTION_START = re.compile(r"\s*(async\b\s*)?((?P<keyword>function)\b|(\([^()]*\)|[\w$]+)\s*=>)")


@dataclass(frozen=True, kw_only=True)
class Evaluate(ReplayableAction, action_name="evaluate"):
    """Run an expression, statements, or a function that receives the `target` element."""

    target: Target | None = None
    source: str

    async def run(self, context: ActionContext) -> None:
        target = self.target

        async def run_script(element: Element | None) -> None:
            locator = await context.get_locator(element, target) if element and target else None
            context.record(replace(self, target=locator))
            context.input.mark_input_sent()
            node = (element.document, element.node_id) if element else None
            context.value = await evaluate(context.page, self.source, node)

        await (run_script(None) if target is None else retry_until_actionable(context, target, run_script))

    def to_playwright(self, writer: CodeWriter) -> None:
        """The source stays a string. Only Playwright for Python calls a function that is given as one."""
        receiver, function = writer.locate(self.target), _FUNCTION_START.match(self.source)
        if writer.is_python or not function:
            writer.add_call(receiver, "evaluate", self.source)
            return
        caller = "source => eval(source)()" if self.target is None else "(element, source) => eval(source)(element)"
        # An anonymous `function` is not a valid statement by itself.
        source = ConcealedText("0,", *get_pieces(self.source)) if function["keyword"] else self.source
        writer.add_call(receiver, "evaluate", Code(caller), source)
