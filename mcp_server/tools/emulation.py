"""A tab's viewport, device and media features."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from cdp_engine import GENERIC_PHONE, Emulation, InvalidInput, Tab, desktop_of, find_device, on_device

from ..backend.arguments import PageArgs
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext

_MEDIA_FEATURES = {
    "color_scheme": "prefers-color-scheme",
    "reduced_motion": "prefers-reduced-motion",
    "forced_colors": "forced-colors",
    "contrast": "prefers-contrast",
}


class ResizeArgs(PageArgs):
    width: int | None = None
    height: int | None = None
    mobile: bool | None = Field(None, description="false is back to desktop")
    device: str | None = Field(None, description="Such as iPhone 15")


@tool(Effect.ACTION)
async def browser_resize(context: ToolContext, args: ResizeArgs, response: Response) -> None:
    """Set the viewport's size, or emulate a phone."""
    if (args.width is None) != (args.height is None):
        raise InvalidInput("Give width and height together.")
    if (args.width, args.mobile, args.device) == (None, None, None):
        raise InvalidInput("Give width and height, or mobile, or device.")
    tab = await context.get_tab()
    previous, emulation = tab.emulation, _apply_device(context, tab, args)
    if args.width is not None and args.height is not None:
        emulation = replace(emulation, viewport=(args.width, args.height))
    response.add_action_outcome(await tab.emulate(emulation))
    if emulation.user_agent != previous.user_agent and tab.url != "about:blank":
        response.add_result("The page was loaded as another device. Navigate again for it to be served as this one.")


def _apply_device(context: ToolContext, tab: Tab, args: ResizeArgs) -> Emulation:
    if args.device is not None:
        device = find_device(args.device)
        if args.mobile not in (None, device.is_mobile):
            raise InvalidInput("mobile contradicts the device. Give only one of them.")
    elif args.mobile in (None, tab.emulation.is_mobile):
        return tab.emulation
    elif args.mobile:
        device = find_device(GENERIC_PHONE)
    else:
        browser_context = context.browser_session.find_context(tab)
        device = desktop_of(browser_context.options.emulation if browser_context else Emulation())
    return on_device(tab.emulation, device)


class MediaArgs(PageArgs):
    accepts_null = True

    color_scheme: Literal["light", "dark", "default"] | None = None
    reduced_motion: Literal["reduce", "no-preference", "default"] | None = None
    forced_colors: Literal["active", "none", "default"] | None = None
    contrast: Literal["more", "no-preference", "default"] | None = None
    media: Literal["screen", "print", "default"] | None = None


@tool(Effect.ACTION)
async def browser_emulate_media(context: ToolContext, args: MediaArgs, response: Response) -> None:
    """Override CSS media features. default clears one."""
    overrides = args.model_dump(exclude_unset=True, exclude={"tab"})
    if not overrides:
        raise InvalidInput("Give at least one of colorScheme, reducedMotion, forcedColors, contrast and media.")
    overrides = {name: None if value == "default" else value for name, value in overrides.items()}
    tab = await context.get_tab()
    media = overrides.pop("media", tab.emulation.media) or ""
    features = {**tab.emulation.media_features, **{_MEDIA_FEATURES[name]: value for name, value in overrides.items()}}
    media_features = {name: value for name, value in features.items() if value}
    response.add_action_outcome(await tab.emulate(replace(tab.emulation, media=media, media_features=media_features)))
