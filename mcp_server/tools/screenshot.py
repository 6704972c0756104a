"""Screenshots."""

from pathlib import PurePath
from typing import Literal

from pydantic import Field

from cdp_engine import InvalidInput

from ..backend.arguments import OptionalTarget, PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext

ImageType = Literal["png", "jpeg", "webp"]

_TYPES_BY_SUFFIX: dict[str, ImageType] = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}


class ScreenshotArgs(PageArgs):
    element: str | None = None
    target: OptionalTarget = None
    type: ImageType | None = None
    filename: str | None = None
    full_page: bool = False
    scale: Literal["css", "device"] = Field("css", description="The kind of pixels")
    omit_background: bool = False


@tool(Effect.READ_ONLY)
async def browser_take_screenshot(context: ToolContext, args: ScreenshotArgs, response: Response) -> None:
    """A picture of the viewport, the full page or an element. For judging looks; act by refs."""
    suffix_type = _TYPES_BY_SUFFIX.get(PurePath(args.filename or "").suffix.lower())
    if args.type and suffix_type not in (None, args.type):
        raise InvalidInput(f"The file name is that of a {suffix_type}, but the type is {args.type}.")
    tab = await context.get_tab()
    screenshot = await tab.screenshot(
        args.target,
        full_page=args.full_page,
        image_type=args.type or suffix_type or "png",
        css_pixels=args.scale == "css",
        omit_background=args.omit_background,
    )
    file = await context.save_file(args.filename, screenshot.data, kind="screenshot", suffix=f".{screenshot.type}")
    response.add_file(file)
    response.add_image(screenshot.preview, f"image/{screenshot.type}")
    if screenshot.preview_scale < 1:
        size = f"{screenshot.width}x{screenshot.height}"
        response.add_result(f"The file is {size}. The image here is scaled to {screenshot.preview_scale:.0%}.")
