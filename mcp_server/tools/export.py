"""Exporting the recording as a test."""

from pathlib import PurePath
from typing import Literal

from pydantic import Field

from cdp_engine import InvalidInput, dump_script, export_test, is_exported_test

from ..backend.arguments import Args
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext

TestLanguage = Literal["typescript", "python", "session"]

_SUFFIXES_BY_LANGUAGE: dict[TestLanguage, tuple[str, ...]] = {
    "typescript": (".spec.ts", ".ts", ".mts"),
    "python": (".py",),
    "session": (".json",),
}


class ExportArgs(Args):
    filename: str | None = None
    language: TestLanguage | None = Field(None, description="By default, as the file name ends: .ts, .py or .json")
    name: str | None = Field(None, max_length=200, description="The test's title")
    reset: bool = Field(False, description="Then start a new recording")


@tool(Effect.MUTATION, "testing")
async def browser_export_test(context: ToolContext, args: ExportArgs, response: Response) -> None:
    """Write the actions and checks that have succeeded so far as a test: for @playwright/test, for pytest, or as a
    session file for `cdp-engine replay`."""
    recorder, language = context.recorder, _resolve_language(context, args)
    if recorder.recording.is_full and not args.reset:
        raise InvalidInput("The recording is full, so it lacks the last steps. Pass reset to export it and start anew.")
    script = recorder.recording.script(args.name or PurePath(args.filename or "session").name.partition(".")[0])
    text = dump_script(script) if language == "session" else export_test(script, language)
    suffix = _SUFFIXES_BY_LANGUAGE[language][0]
    file = await context.save_file(args.filename, text, kind="test", suffix=suffix, is_own_kind=is_exported_test)
    response.add_file(file)
    checks = script.check_count or "none, so only a failed action fails it"
    response.add_result(f"Steps: {len(script.steps)}. Checks among them: {checks}.")
    if names := script.secret_names:
        response.add_result(f"It reads these from the environment: {', '.join(names)}.")
    if script.has_unlocated_target:
        response.add_result(
            "A step has an empty target, since no locator reaches its element. Fill that in before a replay."
        )
    if not script.starts_with_navigation:
        response.add_result("It does not start by opening a page, so it cannot run as it is.")
    if script.caveat:
        response.add_result(script.caveat)
    if args.reset:
        recorder.reset()


def _resolve_language(context: ToolContext, args: ExportArgs) -> TestLanguage:
    name = (args.filename or "").lower()
    suffix_language = next(
        (language for language, suffixes in _SUFFIXES_BY_LANGUAGE.items() if name.endswith(suffixes)), None
    )
    if args.language and suffix_language not in (None, args.language):
        raise InvalidInput(f"The file name is that of a {suffix_language} test, but the language is {args.language}.")
    return args.language or suffix_language or context.settings.code_language
