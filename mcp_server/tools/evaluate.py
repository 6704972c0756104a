"""JavaScript evaluation."""

import json
import re
from typing import Literal

from pydantic import Field

from cdp_engine.utils.text import to_block_quote

from ..backend.arguments import FileName, OptionalTarget, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext

# The last character of "[ref=" or of a code fence, or a Unicode line break.
_UNSAFE_IN_JSON = re.compile(r"[=`\x85\u2028\u2029](?:(?<=\[ref=)|(?<=```)|(?<![=`]))")


class EvaluateArgs(PageArgs):
    function: str = Field(description="() => { … }, or (element) => { … } with target")
    element: str | None = None
    target: OptionalTarget = None
    filename: FileName = None
    format: Literal["json", "string", "default"] = "default"


@tool(Effect.ACTION)
async def browser_evaluate(context: ToolContext, args: EvaluateArgs, response: Response) -> None:
    """Run JavaScript in the page and give its result."""
    if args.filename:  # A refusal must come before the script's side effects.
        context.workspace.resolve_destination(args.filename)
    tab = await context.get_tab()
    outcome = await tab.evaluate(args.function, args.target)
    response.add_action_outcome(outcome)
    if outcome.dialog and outcome.value is None:
        response.add_result("A dialog opened before the script gave a result.")
        return
    is_plain_text = args.format == "string" and isinstance(outcome.value, str)
    text = context.redact(outcome.value if is_plain_text else json.dumps(outcome.value, ensure_ascii=False))
    if args.filename:
        response.add_file(await context.save_file(args.filename, text, kind="result", suffix=".json"))
    else:
        response.add_truncated_result(to_block_quote(text) if is_plain_text else _escape_json(text))


def _escape_json(text: str) -> str:
    """Equivalent JSON, with nothing that could be mistaken for a ref, a code fence or a line break."""
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
