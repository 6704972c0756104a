"""Every setting, declared once. The flags, variables, config keys, `--help` and the docs are all read from here."""

import ipaddress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from cdp_engine import ACTION_BUDGET, REPLY_BUDGET, BrowserOptions, ContextOptions, Timeouts

from . import value_types
from .option import ConfigKey, Option, Switch
from .value_types import to_milliseconds

LAUNCH_OPTIONS = "browser.launchOptions"
CONTEXT_OPTIONS = "browser.contextOptions"
_SECRET = Field(repr=False)


def _get_proxy_keys(part: str) -> str:
    return f"{LAUNCH_OPTIONS}.proxy.{part} {CONTEXT_OPTIONS}.proxy.{part}"


class Geolocation(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    accuracy: float = Field(default=0, ge=0)


class Settings(BaseModel):
    """Times are given in milliseconds and held in seconds. Paths are absolute."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    config: Annotated[value_types.AbsolutePath | None, Option("A JSON config file.")] = None

    # Browser
    browser: Annotated[
        value_types.ChannelName | None,
        Option(
            "chrome, chromium, msedge, or a beta, dev or canary channel such as chrome-beta.",
            f"browser.browserName {LAUNCH_OPTIONS}.channel",
        ),
    ] = None
    executable_path: Annotated[
        value_types.AbsolutePath | None, Option("The browser program to start.", f"{LAUNCH_OPTIONS}.executablePath")
    ] = None
    headless: Annotated[
        bool | None, Switch("Show no window. The default where there is no display.", f"{LAUNCH_OPTIONS}.headless")
    ] = None
    sandbox: Annotated[
        bool | None,
        Switch(
            "Chromium's sandbox. On by default, except for root.",
            f"{LAUNCH_OPTIONS}.chromiumSandbox",
            flag="--sandbox/--no-sandbox",
        ),
    ] = None
    launch_args: Annotated[list[str], ConfigKey("More switches for the browser.", f"{LAUNCH_OPTIONS}.args")] = []
    ignore_default_args: Annotated[
        list[str], ConfigKey("A list of our own switches to leave out.", f"{LAUNCH_OPTIONS}.ignoreDefaultArgs")
    ] = []
    launch_env: Annotated[
        dict[str, str] | None, _SECRET, ConfigKey("The browser's environment.", f"{LAUNCH_OPTIONS}.env")
    ] = None
    launch_timeout: Annotated[
        value_types.Seconds,
        ConfigKey(
            f"Milliseconds for the browser to start ({to_milliseconds(BrowserOptions.launch_timeout)}).",
            f"{LAUNCH_OPTIONS}.timeout",
        ),
    ] = BrowserOptions.launch_timeout
    isolated: Annotated[bool, Switch("Keep no profile on disk.", "browser.isolated")] = False
    profile: Annotated[
        value_types.ProfileName | None, Option("A named persistent profile in the cache directory.", "browser.profile")
    ] = None
    user_data_dir: Annotated[
        value_types.Directory | None, Option("The directory of a persistent profile.", "browser.userDataDir")
    ] = None
    proxy_server: Annotated[
        value_types.ProxyUrl | None,
        _SECRET,
        Option("Such as http://user:password@proxy:3128 or socks5://proxy:1080.", _get_proxy_keys("server")),
    ] = None
    proxy_bypass: Annotated[
        str | None, Option("Comma-separated domains to reach without the proxy.", _get_proxy_keys("bypass"))
    ] = None
    proxy_username: Annotated[str | None, ConfigKey("The proxy's user.", _get_proxy_keys("username"))] = None
    proxy_password: Annotated[str | None, _SECRET, ConfigKey("The proxy's password.", _get_proxy_keys("password"))] = (
        None
    )
    cdp_endpoint: Annotated[
        value_types.CdpEndpoint | None,
        _SECRET,
        Option(
            "Attach to a ws:// or http:// address, or to a running browser by channel or user data directory.",
            "browser.cdpEndpoint",
        ),
    ] = None
    cdp_header: Annotated[
        value_types.Headers,
        _SECRET,
        Option(
            '"Name: value" headers for the CDP endpoint.',
            "browser.cdpHeaders",
            variable="PLAYWRIGHT_MCP_CDP_HEADERS",
            arity="many",
        ),
    ] = {}
    cdp_timeout: Annotated[
        value_types.Seconds,
        Option(
            f"Milliseconds to reach the CDP endpoint ({to_milliseconds(BrowserOptions.cdp_timeout)}; 0 is no limit).",
            "browser.cdpTimeout",
        ),
    ] = BrowserOptions.cdp_timeout
    selenium_url: Annotated[
        str | None,
        _SECRET,
        Option("Take browsers from this Selenium Grid.", flag=None, variable="SELENIUM_REMOTE_URL"),
    ] = None
    selenium_capabilities: Annotated[
        value_types.JsonObject,
        _SECRET,
        Option("More capabilities to ask of the Grid, as JSON.", flag=None, variable="SELENIUM_REMOTE_CAPABILITIES"),
    ] = {}
    selenium_headers: Annotated[
        value_types.JsonHeaders,
        _SECRET,
        Option("Headers for the Grid, as JSON.", flag=None, variable="SELENIUM_REMOTE_HEADERS"),
    ] = {}

    # Context
    device: Annotated[str | None, Option('A device to emulate, such as "iPhone 15".')] = None
    mobile: Annotated[bool, Switch("Emulate a generic phone.")] = False
    viewport_size: Annotated[value_types.Size | None, Option("Such as 1280x720.", f"{CONTEXT_OPTIONS}.viewport")] = None
    user_agent: Annotated[str | None, Option("The User-Agent string.", f"{CONTEXT_OPTIONS}.userAgent")] = None
    device_scale_factor: Annotated[
        PositiveFloat | None, ConfigKey("Device pixels in a CSS pixel.", f"{CONTEXT_OPTIONS}.deviceScaleFactor")
    ] = None
    is_mobile: Annotated[bool | None, ConfigKey("Obey the viewport meta tag.", f"{CONTEXT_OPTIONS}.isMobile")] = None
    has_touch: Annotated[bool | None, ConfigKey("Report a touch screen.", f"{CONTEXT_OPTIONS}.hasTouch")] = None
    locale: Annotated[str | None, ConfigKey("Such as de-DE.", f"{CONTEXT_OPTIONS}.locale")] = None
    timezone_id: Annotated[str | None, ConfigKey("Such as Europe/Berlin.", f"{CONTEXT_OPTIONS}.timezoneId")] = None
    color_scheme: Annotated[
        Literal["light", "dark", "no-preference"] | None,
        ConfigKey("light, dark or no-preference.", f"{CONTEXT_OPTIONS}.colorScheme"),
    ] = None
    geolocation: Annotated[
        Geolocation | None, ConfigKey("latitude, longitude and accuracy.", f"{CONTEXT_OPTIONS}.geolocation")
    ] = None
    extra_http_headers: Annotated[
        dict[str, str],
        _SECRET,
        ConfigKey("Headers for every request, to any origin.", f"{CONTEXT_OPTIONS}.extraHTTPHeaders"),
    ] = {}
    http_credentials: Annotated[
        Any,  # ContextOptions validates it.
        _SECRET,
        ConfigKey(
            "The username and password that answer an HTTP authentication challenge, and the origin that may ask.",
            f"{CONTEXT_OPTIONS}.httpCredentials",
        ),
    ] = None
    grant_permissions: Annotated[
        value_types.CommaList,
        Option("Such as geolocation or clipboard-read.", f"{CONTEXT_OPTIONS}.permissions", arity="many"),
    ] = []
    block_service_workers: Annotated[
        value_types.ServiceWorkerBlocking,
        Switch("Keep service workers from registering.", f"{CONTEXT_OPTIONS}.serviceWorkers"),
    ] = False
    ignore_https_errors: Annotated[bool, Switch("Accept any certificate.", f"{CONTEXT_OPTIONS}.ignoreHTTPSErrors")] = (
        False
    )
    storage_state: Annotated[
        value_types.StorageState | None,
        _SECRET,
        Option(
            "Cookies, local storage and IndexedDB to start with, in Playwright's format.",
            f"{CONTEXT_OPTIONS}.storageState",
        ),
    ] = None
    init_script: Annotated[
        value_types.ExistingFiles,
        Option("JavaScript files to run in each page before its own.", "browser.initScript", arity="many"),
    ] = []

    # Access and timeouts
    allowed_origins: Annotated[
        value_types.SemicolonList,
        Option("Semicolon-separated origins; the browser may reach no others.", "network.allowedOrigins", arity="many"),
    ] = []
    blocked_origins: Annotated[
        value_types.SemicolonList,
        Option("Semicolon-separated origins that the browser may not reach.", "network.blockedOrigins", arity="many"),
    ] = []
    allow_unrestricted_file_access: Annotated[
        bool, Switch("Allow files outside the workspace, and file: URLs.", "allowUnrestrictedFileAccess")
    ] = False
    ignore_roots: Annotated[
        bool, Switch("Use the working directory as the workspace, without asking the client.", "ignoreRoots")
    ] = False
    secrets: Annotated[
        value_types.Secrets,
        _SECRET,
        Option(
            "A dotenv file of values to type by name and keep out of replies.",
            "secrets",
            variable="PLAYWRIGHT_MCP_SECRETS_FILE",
        ),
    ] = {}
    redact_url_params: Annotated[
        value_types.CommaList,
        Option("Comma-separated URL parameters whose values are kept out of replies.", "redactUrlParams", arity="many"),
    ] = []
    timeout_action: Annotated[
        value_types.TimeoutSeconds,
        Option(f"Milliseconds for an action ({to_milliseconds(Timeouts.action)}; 0 is a day).", "timeouts.action"),
    ] = Timeouts.action
    timeout_navigation: Annotated[
        value_types.TimeoutSeconds,
        Option(
            f"Milliseconds for a navigation ({to_milliseconds(Timeouts.navigation)}; 0 is a day).",
            "timeouts.navigation",
        ),
    ] = Timeouts.navigation
    timeout_settle: Annotated[
        value_types.Seconds,
        Option(
            f"The maximum milliseconds to wait for what an action caused ({to_milliseconds(Timeouts.settle)}).",
            "timeouts.settle",
        ),
    ] = Timeouts.settle
    idle_timeout: Annotated[
        value_types.Seconds | None,
        Option(
            "Close the browser after this many idle milliseconds (an hour when headless; 0 is never).", "timeouts.idle"
        ),
    ] = None

    # Tools and replies
    caps: Annotated[
        value_types.Capabilities,
        Option(f"More tools, comma-separated: {', '.join(value_types.CAPABILITIES)}.", "capabilities", arity="many"),
    ] = []
    vision: Annotated[bool, Switch("Adds vision to the capabilities.", variable=None)] = False
    codegen: Annotated[
        Literal["typescript", "python", "none"],
        Option("The language of generated code: typescript, python or none.", "codegen"),
    ] = "typescript"
    console_level: Annotated[
        Literal["error", "warning", "info", "debug"],
        Option("The least severe console messages to return: error, warning, info or debug.", "console.level"),
    ] = "info"
    file_paths: Annotated[
        Literal["relative", "absolute"], Option("How replies show paths: relative or absolute.", "filePaths")
    ] = "relative"
    image_responses: Annotated[
        Literal["allow", "omit", "only"], Option("Images in replies: allow, omit or only.", "imageResponses")
    ] = "allow"
    snapshot_mode: Annotated[
        Literal["full", "none"], Option("Whether actions answer with the page: full or none.", "snapshot.mode")
    ] = "full"
    snapshot_boxes: Annotated[bool, Switch("Give each element's box in snapshots.", "snapshot.boxes")] = False
    snapshot_format: Annotated[
        Literal["compact", "playwright"],
        Option("compact, or playwright for playwright-mcp's detail and role names.", "snapshot.format"),
    ] = "compact"
    action_budget: Annotated[
        value_types.Budget, Option(f"Bytes for the page part of an action's reply ({ACTION_BUDGET}).", "actionBudget")
    ] = ACTION_BUDGET
    reply_budget: Annotated[
        value_types.Budget, Option(f"Bytes for any other reply ({REPLY_BUDGET}).", "replyBudget")
    ] = REPLY_BUDGET
    test_id_attribute: Annotated[
        str, Option(f"The attribute that holds test ids ({ContextOptions.test_id_attribute}).", "testIdAttribute")
    ] = ContextOptions.test_id_attribute
    output_dir: Annotated[
        value_types.OutputDirectory | None,
        Option("Where files without a given name go (.cdp-engine in the workspace).", "outputDir"),
    ] = None
    output_max_size: Annotated[
        PositiveInt | None,
        Option(
            "Bytes past which the server deletes the oldest files that it named, downloads included. "
            "Without it, nothing is deleted.",
            "outputMaxSize",
        ),
    ] = None
    save_session: Annotated[bool, Switch("Record the session in the output directory.", "saveSession")] = False
    webmcp: Annotated[
        value_types.WebMcpDisabled,
        Switch(
            "Tools that pages register are never exposed; turning them on is refused.",
            "webmcp",
            flag="--webmcp/--no-webmcp",
        ),
    ] = False

    # HTTP
    port: Annotated[
        value_types.Port | None, Option("Serve streamable HTTP on this port instead of stdio.", "server.port")
    ] = None
    host: Annotated[str, Option("The address to listen on (localhost).", "server.host")] = "localhost"
    allowed_hosts: Annotated[
        value_types.CommaList,
        Option("More Host headers to accept, comma-separated; * accepts any.", "server.allowedHosts", arity="many"),
    ] = []
    token: Annotated[
        str | None,
        _SECRET,
        Option(
            "The bearer token that HTTP clients must send. Required beyond loopback.",
            "server.token",
            variable="CDP_ENGINE_TOKEN",
        ),
    ] = None
    shared_browser_context: Annotated[
        bool, Switch("Let all HTTP clients share cookies and tabs.", "sharedBrowserContext")
    ] = False

    notices: list[str] = []
    """Warnings to print at start, such as about a setting that has no effect."""
    secret_files: list[Path] = []
    """The files that secrets were read from, which no tool may read or write."""

    @property
    def code_language(self) -> Literal["typescript", "python"]:
        """Locators, traces and tests need one even when replies show no code."""
        return "python" if self.codegen == "python" else "typescript"

    @property
    def shares_context(self) -> bool:
        return self.port is not None and self.shared_browser_context

    @property
    def separates_clients(self) -> bool:
        return self.port is not None and not self.shared_browser_context

    @property
    def accepts_anonymous_clients(self) -> bool:
        """Whether any user of this machine can connect."""
        return self.port is not None and not self.token

    @property
    def uses_selenium_grid(self) -> bool:
        return bool(self.selenium_url) and not self.cdp_endpoint

    @property
    def is_open_to_other_machines(self) -> bool:
        if self.port is None or self.host == "localhost":
            return False
        try:
            return not ipaddress.ip_address(self.host.strip("[]")).is_loopback
        except ValueError:
            return True

    @property
    def follows_roots(self) -> bool:
        """A client on another machine must not choose which of the server's directories it may use."""
        return not self.ignore_roots and not self.is_open_to_other_machines

    def to_browser_options(self) -> BrowserOptions:
        proxy = urlsplit(self.proxy_server or "")
        return BrowserOptions(
            executable_path=self.executable_path,
            channel=self.browser,
            headless=self.headless,
            sandbox=self.sandbox,
            args=tuple(self.launch_args),
            ignore_default_args=tuple(self.ignore_default_args),
            env=self.launch_env,
            launch_timeout=self.launch_timeout,
            profile=None if self.isolated or self.user_data_dir else self.profile or BrowserOptions.DEFAULT_PROFILE,
            user_data_dir=self.user_data_dir,
            proxy_server=f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}" if self.proxy_server else None,
            proxy_bypass=self.proxy_bypass,
            proxy_username=unquote(proxy.username) if proxy.username else self.proxy_username,
            proxy_password=unquote(proxy.password) if proxy.password else self.proxy_password,
            cdp_endpoint=self.cdp_endpoint,
            cdp_headers=self.cdp_header,
            cdp_timeout=self.cdp_timeout,
            selenium_url=self.selenium_url,
            selenium_capabilities=self.selenium_capabilities,
            selenium_headers=self.selenium_headers,
        )


OPTIONS = {
    name: option.derive_names(name)
    for name, field in Settings.model_fields.items()
    for option in field.metadata
    if isinstance(option, Option)
}
SECRET_FIELD_NAMES = frozenset(name for name, field in Settings.model_fields.items() if not field.repr)
