"""The profile in use."""

from typing import Literal

from pydantic import Field

from cdp_engine import EngineError, InvalidInput, Outcome, list_profiles
from cdp_engine.utils.text import to_single_line, truncate

from ..backend.arguments import Args
from ..backend.profile import Profile
from ..backend.response import Response
from ..backend.state_transfer import TransferredTab
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext


class ProfileArgs(Args):
    action: Literal["status", "list", "switch"]
    mode: Literal["isolated", "persistent"] | None = None
    name: str | None = Field(None, max_length=100)
    keep_state: bool = Field(False, description="Carry cookies, local storage, IndexedDB and tabs over")


@tool(Effect.MUTATION)
async def browser_profile(context: ToolContext, args: ProfileArgs, response: Response) -> None:
    """Show, list or switch the profile. A persistent one keeps logins on disk."""
    if args.action == "list":
        names = to_single_line(", ".join(_list_available_profiles(context)))
        response.add_result(f"Persistent profiles: {names or 'none'}.")
    elif args.action == "switch":
        await _switch_profile(context, response, _resolve_profile(context, args), keep_state=args.keep_state)
    response.add_result(f"Using {to_single_line(str(context.browser_session.effective_profile))}.")


def _list_available_profiles(context: ToolContext) -> list[str]:
    if context.settings.accepts_anonymous_clients:
        return [name for name in list_profiles() if name == context.settings.profile]
    return list_profiles()


def _resolve_profile(context: ToolContext, args: ProfileArgs) -> Profile:
    settings = context.settings
    if settings.shares_context:
        raise InvalidInput("The profile is shared with other clients, so it cannot be switched.")
    if settings.cdp_endpoint or settings.selenium_url:
        raise InvalidInput(
            "Only a browser that this server launches can switch profile. "
            "For separate cookies, open a tab with isolatedContext."
        )
    if args.mode == "isolated":
        if args.name:
            raise InvalidInput("An isolated profile has no name. Leave it out, or use the mode persistent.")
        return Profile()
    if not args.name and not args.mode:
        raise InvalidInput("Give the mode to switch to: isolated or persistent.")
    is_configured = args.name == settings.profile if args.name else bool(settings.profile or settings.user_data_dir)
    if settings.accepts_anonymous_clients and not is_configured:
        raise InvalidInput(
            "Without --token any user of this machine can connect, so the only persistent profile available is "
            "the one that --profile or --user-data-dir names. Start the server with --token to use others."
        )
    return Profile.from_name(args.name, settings) if args.name else Profile.get_configured(settings, context.workspace)


async def _switch_profile(context: ToolContext, response: Response, profile: Profile, *, keep_state: bool) -> None:
    browser_session = context.browser_session
    if profile.is_persistent and profile in (browser_session.profile, browser_session.effective_profile):
        response.add_result("That profile is in use already, so nothing was changed.")
        return
    old_current_tab = context.tabs.current
    try:
        transferred_tabs = await browser_session.switch_profile(profile, keep_state=keep_state)
    except EngineError as error:
        raise InvalidInput(f"The profile was not switched, and its tabs are as they were. {error}") from error
    context.recorder.add_unrecorded_tool("browser_profile")
    context.unlock_tab()
    if old_current_tab and not keep_state:
        response.add_result("The tabs of the old profile were closed.")
    if old_current_tab and "network" in context.settings.caps:
        response.add_result("Routes and offline mode, if there were any, have ended.")
    for transfer in transferred_tabs:
        _report_transfer(context, response, transfer)
        if transfer.old_tab is old_current_tab:
            context.tabs.select(await context.lock_tab(transfer.new_tab))
    if response.includes_changes:
        response.include_changes()  # The current tab's tree may have changed while the other tabs loaded.


def _report_transfer(context: ToolContext, response: Response, transfer: TransferredTab) -> None:
    summary = f"Tab {transfer.old_tab.id} is now {transfer.new_tab.id}"
    if isinstance(transfer.result, Outcome):
        response.add_result(f"{summary}, loaded afresh.")
        response.add_action_outcome(transfer.result)
    else:
        url = to_single_line(truncate(context.redact(transfer.url), 200))
        response.add_result(f"{summary}, but {url} did not load. {transfer.result}")
