"""playwright-mcp's settings that have no counterpart here. Enabling one stops the server, with its description."""

from .model import CONTEXT_OPTIONS, LAUNCH_OPTIONS
from .option import ConfigKey, Option, Switch

_NEEDS_EXTENSION = "It needs the Playwright Extension. To drive your own Chrome, use --cdp-endpoint chrome."
_NEEDS_PLAYWRIGHT_PROTOCOL = "It needs Playwright's own protocol. Give the browser's CDP address to --cdp-endpoint."


def _prefix_keys(section: str, names: str) -> str:
    return " ".join(f"{section}.{name}" for name in names.split())


_OPTIONS = {
    "extension": Switch(_NEEDS_EXTENSION, "extension"),
    "extension_token": Option(_NEEDS_EXTENSION, flag=None),
    "background": Switch(_NEEDS_EXTENSION, "background"),
    "close_tabs_on_disconnect": Switch(_NEEDS_EXTENSION, "closeTabsOnDisconnect"),
    "no_tab_group": Switch(_NEEDS_EXTENSION, "tabGroup"),
    "profile_dir_name": Option(_NEEDS_EXTENSION),
    "resume_session": Switch(_NEEDS_EXTENSION, "resumeSession"),
    "session_color": Option(_NEEDS_EXTENSION, "sessionColor"),
    "session_name": Option(_NEEDS_EXTENSION, "sessionName"),
    "endpoint": Option(_NEEDS_PLAYWRIGHT_PROTOCOL, "browser.remoteEndpoint", variable=None),
    "remote_header": Option(
        _NEEDS_PLAYWRIGHT_PROTOCOL, "browser.remoteHeaders", variable="PLAYWRIGHT_MCP_REMOTE_HEADERS"
    ),
    "bind": Switch(
        "Playwright's clients cannot join this server. Share it with --port and --shared-browser-context.",
        "browser.bind",
    ),
    "init_page": Option(
        "It runs code on a Playwright page object. Use --init-script for code that runs in the page.",
        "browser.initPage",
    ),
    "ping_timeout_ms": Option(
        "The server does not ping its clients. Use --idle-timeout to free idle browsers.", flag=None
    ),
    "timeout_expect": ConfigKey("Checks have no timeout of their own. Use timeouts.action.", "timeouts.expect"),
    "directories": ConfigKey(
        "All files go to one directory. Use outputDir.",
        _prefix_keys(LAUNCH_OPTIONS, "artifactsDir downloadsPath tracesDir"),
    ),
    "recording": ConfigKey(
        "Video and HAR are not recorded. Use saveSession, or tracing from the devtools capability.",
        _prefix_keys(CONTEXT_OPTIONS, "recordHar recordVideo"),
    ),
    "media": ConfigKey(
        "It cannot be set at start. Use browser_emulate_media.",
        _prefix_keys(CONTEXT_OPTIONS, "contrast forcedColors reducedMotion"),
    ),
    "offline": ConfigKey(
        "It cannot be set at start. Use browser_network_state_set from the network capability.",
        f"{CONTEXT_OPTIONS}.offline",
    ),
}

UNSUPPORTED_OPTIONS = {name: option.derive_names(name) for name, option in _OPTIONS.items()}
