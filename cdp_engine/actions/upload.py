"""Giving files to a page."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import ActionError, InvalidInput
from ..page.file_access import find_unshared_file
from ..page.page import Page
from ..utils.text import quote_text
from .action import ActionContext, ReplayableAction, wait_as_recorded
from .code_writer import CodeWriter
from .fields import FilePath

type PathArgument = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@dataclass(frozen=True, kw_only=True)
class Upload(ReplayableAction, action_name="upload"):
    """Give files to the file chooser that an earlier step opened. No paths cancels it."""

    paths: Sequence[FilePath]

    @property
    def cancels_file_chooser(self) -> bool:
        return False

    async def wait_until_replayable(self, page: Page) -> None:
        await wait_as_recorded(page, lambda: page.dialogs.file_chooser, "No file chooser opened")

    async def run(self, context: ActionContext) -> None:
        page, chooser = context.page, context.page.dialogs.file_chooser
        if not chooser:
            raise ActionError("No file chooser is open. Click the page's upload control first.")
        files = await resolve_files(page, self.paths, expects_directory=await chooser.accepts_directory())
        if len(files) > 1 and not chooser.multiple:
            raise InvalidInput(f"This chooser takes one file, not {len(files)}.")
        page.dialogs.file_chooser = None
        if not files:
            context.add_note("The file chooser was cancelled.")
            return
        if chooser.input_id is None:
            raise ActionError(
                "This chooser belongs to no file input, so it cannot be answered. Try dropping the files."
            )
        context.record(replace(self, paths=files))
        context.input.arm()
        params = {"files": files, "backendNodeId": chooser.input_id}
        await context.input.wait_for_input_ack([chooser.session.send("DOM.setFileInputFiles", params)])

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call("file_chooser" if writer.is_python else "fileChooser", "setFiles", self.paths)


def to_path_list(paths: PathArgument) -> list[str]:
    try:
        return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    except TypeError as error:
        raise InvalidInput(f"`paths` must be a path or a sequence of paths, got {quote_text(repr(paths))}.") from error


async def resolve_files(page: Page, paths: Sequence[str], *, expects_directory: bool = False) -> list[str]:
    """The absolute paths. Chromium would attach a file that it cannot read as an empty one, so those are refused."""
    files = [Path(path).absolute() for path in paths]
    for path in files:
        if not (path.is_dir() if expects_directory else path.is_file()) or not os.access(path, os.R_OK):
            kind = "directory" if expects_directory else "file"
            raise InvalidInput(f"{quote_text(str(path))} is not a readable {kind}.")
    if files and not page.context_state.shares_disk:
        await _check_browser_access(page, files, expects_directory)
    return list(map(str, files))


async def _check_browser_access(page: Page, paths: list[Path], are_directories: bool) -> None:
    if are_directories:
        paths = [path for directory in paths for path in directory.rglob("*") if path.is_file()]
        if not paths:
            raise InvalidInput("The directory has no files to upload.")
    if path := await find_unshared_file(page.session, page.target_id, paths):
        raise InvalidInput(
            f"The browser cannot read {quote_text(str(path))}, or has a different file at that path: it runs on "
            "another machine, in a container or as another user. Share the file at the same path, or launch a local "
            "browser."
        )
