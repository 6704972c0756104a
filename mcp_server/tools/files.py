"""Giving files to a page."""

from pydantic import Field

from ..backend.arguments import ElementArgs, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class UploadArgs(PageArgs):
    paths: list[str] = Field([], description="None cancels the chooser")


@tool(Effect.ACTION)
async def browser_file_upload(context: ToolContext, args: UploadArgs, response: Response) -> None:
    """Give files to the file chooser that a click has opened."""
    paths = await context.workspace.resolve_uploads(args.paths)
    tab = await context.get_tab()
    response.add_action_outcome(await tab.upload(paths))


class DropArgs(ElementArgs):
    paths: list[str] = Field([])
    data: dict[str, str] = Field({}, description="Text by MIME type")


@tool(Effect.ACTION)
async def browser_drop(context: ToolContext, args: DropArgs, response: Response) -> None:
    """Drop files or data on an element, as if from another program."""
    paths = await context.workspace.resolve_uploads(args.paths)
    tab = await context.get_tab()
    response.add_action_outcome(await tab.drop(args.target, paths, args.data))
