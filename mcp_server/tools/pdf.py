"""PDF export."""

from ..backend.arguments import PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class PdfArgs(PageArgs):
    filename: str | None = None


@tool(Effect.READ_ONLY, "pdf")
async def browser_pdf_save(context: ToolContext, args: PdfArgs, response: Response) -> None:
    """Save the page as a PDF."""
    tab = await context.get_tab()
    response.add_file(await context.save_file(args.filename, await tab.pdf(), kind="page", suffix=".pdf"))
