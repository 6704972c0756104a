"""Settings that are each valid but cannot all take effect together."""

from collections.abc import Mapping

from cdp_engine import InvalidInput

from .model import Settings

_LOCAL_BROWSER_FIELDS = ("executable_path", "launch_env", "profile", "user_data_dir")
_MUTUAL_EXCLUSIONS = (
    ("mobile", ("device",), "each chooses the device"),
    ("isolated", ("profile", "user_data_dir"), "an isolated session keeps no profile"),
    ("profile", ("user_data_dir",), "each chooses the profile"),
    (
        "cdp_endpoint",
        (*_LOCAL_BROWSER_FIELDS, "launch_args", "ignore_default_args", "proxy_server"),
        "an attached browser is already running",
    ),
    ("selenium_url", _LOCAL_BROWSER_FIELDS, "the Grid starts the browser on its own machine"),
)
_DEPENDENTS_BY_FIELD = {
    "proxy_server": ("--proxy-server", ("proxy_bypass", "proxy_username", "proxy_password")),
    "cdp_endpoint": ("--cdp-endpoint", ("cdp_header",)),
    "selenium_url": ("SELENIUM_REMOTE_URL", ("selenium_capabilities", "selenium_headers")),
}
# Ignoring these is harmless, and they are common in working configs, so they cause a notice and no error.
_IGNORED_WHEN_ATTACHED = ("browser", "headless", "sandbox", "selenium_url")
_IGNORED_ON_STDIO = ("host", "allowed_hosts", "token", "shared_browser_context")


def check_conflicts(settings: Settings, origins: Mapping[str, str]) -> list[str]:
    """Raise InvalidInput for a contradiction, and return a notice for each setting that has no effect.

    `origins` maps each field that was set to the flag, variable or key that set it.
    """

    def get_origins(*names: str) -> list[str]:
        return [origins[name] for name in names if name in origins and getattr(settings, name)]

    for name, other_names, reason in _MUTUAL_EXCLUSIONS:
        if get_origins(name) and (conflicting_origins := get_origins(*other_names)):
            raise InvalidInput(
                f"{origins[name]} cannot be combined with {conflicting_origins[0]}: {reason}. Remove one."
            )
    for name, (flag, dependents) in _DEPENDENTS_BY_FIELD.items():
        if not get_origins(name) and (dependent_origins := get_origins(*dependents)):
            raise InvalidInput(f"{dependent_origins[0]} needs {flag}.")
    browser = settings.to_browser_options()
    if browser.proxy_username and (browser.proxy_server or "").startswith("socks"):
        raise InvalidInput(f"{origins['proxy_server']}: Chromium cannot log in to a SOCKS proxy. Use an HTTP proxy.")
    if settings.is_open_to_other_machines and not settings.token:
        raise InvalidInput(
            f"{origins['host']} opens the browser to other machines, so it needs --token or CDP_ENGINE_TOKEN."
        )

    notices = []
    if settings.cdp_endpoint:
        notices += [
            f"{origin} has no effect on an attached browser." for origin in get_origins(*_IGNORED_WHEN_ATTACHED)
        ]
    if settings.port is None:
        notices += [f"{origin} has no effect without --port." for origin in get_origins(*_IGNORED_ON_STDIO)]
    if settings.separates_clients:
        notices += [
            f"{origin}: one client at a time has this profile, with the logins of those before it. Others are isolated."
            for origin in get_origins("profile", "user_data_dir")
        ]
    if not settings.cdp_endpoint and not settings.selenium_url:
        notices += [f"{origin} has no effect without --cdp-endpoint." for origin in get_origins("cdp_timeout")]
    return notices
