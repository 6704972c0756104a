"""Saving and restoring a context's storage state."""

import asyncio
import json
from typing import Any

from cdp_engine import InvalidInput, read_storage_state
from cdp_engine.utils.text import quote_text, to_single_line

from ..backend.arguments import Args
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext
from ..backend.truncation import truncate_with_notice


class SaveArgs(Args):
    filename: str | None = None


@tool(Effect.MUTATION, "storage")
async def browser_storage_state(context: ToolContext, args: SaveArgs, response: Response) -> None:
    """Save the cookies, local storage and IndexedDB to a file, in Playwright's format."""
    browser_context = await context.get_browser_context()
    state = await browser_context.storage_state()
    text = json.dumps(state, indent=2) + "\n"
    file = await context.save_file(
        args.filename, text, kind="storage-state", suffix=".json", is_private=True, is_own_kind=_is_storage_state
    )
    response.add_file(file)
    response.add_result(_summarize_state(state))
    if omitted := state.get("omitted"):
        lines = "\n".join(f"- {to_single_line(context.redact(sentence))}" for sentence in omitted)
        warning, advice = f"The state is incomplete:\n{lines}", 'The file lists all under "omitted".'
        response.add_result(truncate_with_notice(warning, response.result_budget // 2, advice))


class RestoreArgs(Args):
    filename: str


@tool(Effect.MUTATION, "storage")
async def browser_set_storage_state(context: ToolContext, args: RestoreArgs, response: Response) -> None:
    """Replace the cookies, local storage and IndexedDB with those of a saved file."""
    path = context.workspace.resolve(args.filename)
    state = await asyncio.to_thread(read_storage_state, path)
    browser_context = await context.get_browser_context()
    try:
        await browser_context.set_storage_state(
            state, on_warning=lambda warning: response.add_result(to_single_line(context.redact(warning)))
        )
    except InvalidInput as error:
        raise InvalidInput(f"The storage state {quote_text(str(path))} cannot be used. {error}") from error
    context.recorder.add_unrecorded_tool("browser_set_storage_state")
    response.add_result(f"Restored. {_summarize_state(state)} Open pages see it once they are loaded again.")


def _is_storage_state(content: bytes) -> bool:
    """Stricter than reading: a file with other data beside its cookies is not one that saving a state wrote."""
    try:
        state = json.loads(content)
        return (
            {"cookies", "origins"} <= state.keys() <= {"cookies", "origins", "credentials", "omitted"}
            and all(isinstance(entries, list) for entries in state.values())
            and all({"name", "value"} <= cookie.keys() for cookie in state["cookies"])
            and all({"origin", "localStorage"} <= entry.keys() for entry in state["origins"])
        )
    except ValueError, AttributeError, RecursionError:
        return False


def _summarize_state(state: dict[str, Any]) -> str:
    origin_count = sum(bool(entry["localStorage"]) for entry in state["origins"])
    database_count = sum(len(entry.get("indexedDB", ())) for entry in state["origins"])
    return (
        f"Cookies: {len(state['cookies'])}. Origins with local storage: {origin_count}. "
        f"IndexedDB databases: {database_count}."
    )
