"""Derives the options that a context applies from the requested ones and from its browser."""

from dataclasses import replace

from ..injected.scripts import BLOCK_SERVICE_WORKERS_SCRIPT
from ..launcher.browser_connection import BrowserConnection
from ..launcher.options import BrowserOptions
from ..network.http_credentials import HttpCredentials, parse_http_credentials
from ..network.options import NetworkOptions
from ..network.origin_policy import OriginPolicy
from ..page.context_options import ContextOptions
from ..page.emulation import HEADLESS_VIEWPORT, get_user_agent_override


def resolve_context_options(
    options: ContextOptions, connection: BrowserConnection, *, is_profile_context: bool
) -> ContextOptions:
    """Add the default viewport, and the init scripts that other options imply."""
    keeps_window_size = not connection.headless or (is_profile_context and connection.kind == "attached")
    if not options.emulation.viewport and not keeps_window_size:
        options = replace(options, emulation=replace(options.emulation, viewport=HEADLESS_VIEWPORT))
    if options.block_service_workers:
        options = replace(options, init_scripts=[BLOCK_SERVICE_WORKERS_SCRIPT, *options.init_scripts])
    return options


def build_network_options(
    options: ContextOptions, browser_options: BrowserOptions, connection: BrowserConnection
) -> NetworkOptions:
    emulation, get_option_name = options.emulation, options.get_option_name
    proxy_credentials: HttpCredentials | None = None
    if browser_options.proxy_username:
        proxy_credentials = {
            "username": browser_options.proxy_username,
            "password": browser_options.proxy_password or "",
        }
    user_agent_override = None
    if emulation.user_agent or emulation.locale:
        user_agent_override = get_user_agent_override(emulation, connection.user_agent)
    file_url_block_reason = f"file: URLs are refused without {get_option_name('allow_file_urls')}"
    return NetworkOptions(
        origin_policy=OriginPolicy(options.allowed_origins, options.blocked_origins, get_option_name=get_option_name),
        file_url_block_reason=None if options.allow_file_urls else file_url_block_reason,
        has_browser_ui=connection.kind == "attached" or not connection.headless,
        extra_http_headers=options.extra_http_headers,
        http_credentials=parse_http_credentials(options.http_credentials),
        proxy_credentials=proxy_credentials,
        ignore_https_errors=options.ignore_https_errors,
        # The init script blocks new registrations, and this the workers that the profile already has.
        bypass_service_workers=options.block_service_workers,
        worker_user_agent_override=user_agent_override,
    )
