"""The command line of a launched browser."""

from pathlib import Path

from .executables import Executable
from .host import Host, System
from .options import BrowserOptions

_BACKGROUND_TAB_SWITCHES = (
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
)
_DETERMINISM_SWITCHES = (
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    "--disable-blink-features=AutomationControlled",
    "--disable-dev-shm-usage",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-features=HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,PaintHolding,Translate",
    "--force-color-profile=srgb",
)
# Otherwise a page runs no task after a key or a click until it has drawn its next frame.
_INPUT_LATENCY_SWITCHES = ("--disable-features=DeferRendererTasksAfterInput",)
_NAVIGATION_COST_SWITCHES = (
    # Otherwise each page of a site gets a new frame host and compositor, though its process stays the same.
    "--disable-features=RenderDocument",
    # Otherwise a process is started for a frame of another site that is then blocked before it is requested.
    "--enable-features=DeferSpeculativeRFHCreation",
)
_PROMPT_SWITCHES = (
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
)
_BACKGROUND_WORK_SWITCHES = (
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-features=DialMediaRouteProvider,MediaRouter,OptimizationHints",
    "--disable-sync",
    # Parts of the window that would each be preloaded, in a renderer of their own.
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup,WebUIReloadButton",
)
_PREFETCH_SLOTS = "kPrefetchSchedulerTestingActiveSetSizeLimitFor"
_INTERCEPTION_SWITCHES = (
    # In a process of its own, a sandboxed srcdoc frame runs before it can be paused.
    "--disable-features=IsolateSandboxedIframes",
    # Speculation rules bypass the Fetch domain. Prefetching has no off switch, so it is given no slots.
    "--disable-features=Prerender2",
    f"--enable-features=PrefetchSchedulerTesting:{_PREFETCH_SLOTS}Base/0/{_PREFETCH_SLOTS}Burst/0",
)
_SYSTEM_SWITCHES: dict[System, tuple[str, ...]] = {
    # One process fewer. On other systems that process is worth having for its sandbox.
    "linux": ("--enable-features=NetworkServiceInProcess2",),
    # Chrome clones its app bundle at startup, and deletes the clone only on an orderly exit.
    "mac": ("--disable-features=MacAppCodeSignClone",),
    "windows": (
        # Chrome in an elevated terminal, and Edge under __COMPAT_LAYER, would exit and relaunch as another process.
        "--do-not-de-elevate",
        "--edge-skip-compat-layer-relaunch",
        # Chrome for Testing enables this profiler, which can crash the browser.
        "--disable-stack-profiler",
        # A random local port can collide with one in TIME_WAIT, which fails the connection.
        "--disable-features=TcpPortRandomizationWin",
    ),
}
_HEADLESS_SWITCHES = (
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    # A mouse, so that `@media (hover: hover)` and `(pointer: fine)` match as on a desktop.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
)
# Chromium reads only the last of a repeated switch, so these are joined into one.
_LIST_SWITCHES = ("--disable-features", "--enable-features", "--disable-blink-features", "--blink-settings")


def get_launch_switches(
    options: BrowserOptions, executable: Executable, user_data_dir: Path, host: Host, *, headless: bool
) -> list[str]:
    # The full browser isolates sites by itself.
    defaults = ["--site-per-process" if executable.is_headless_shell else "--no-startup-window"]
    defaults += _SYSTEM_SWITCHES[host.system]
    if host.is_root if options.sandbox is None else not options.sandbox:
        defaults.append("--no-sandbox")
    return [f"--user-data-dir={user_data_dir}", *get_common_switches(options, *defaults, headless=headless)]


def get_common_switches(options: BrowserOptions, *extra: str, headless: bool) -> list[str]:
    """The switches that do not depend on the host, so that they also apply to a Grid's browser."""
    defaults = [*_BACKGROUND_TAB_SWITCHES, *_DETERMINISM_SWITCHES, *_PROMPT_SWITCHES, *_BACKGROUND_WORK_SWITCHES]
    defaults += [*_INTERCEPTION_SWITCHES, *_INPUT_LATENCY_SWITCHES, *_NAVIGATION_COST_SWITCHES, *extra]
    if headless:
        defaults += _HEADLESS_SWITCHES
    if not options.persistent and not any(switch.startswith("--load-extension") for switch in options.args):
        defaults.append("--disable-extensions")
    ignored = set(options.ignore_default_args)
    kept = [switch for switch in defaults if ignored.isdisjoint((switch, switch.partition("=")[0]))]
    return _merge_list_switches([*kept, *_get_proxy_switches(options), *options.args])


def _get_proxy_switches(options: BrowserOptions) -> list[str]:
    if not options.proxy_server:
        return []
    domains = filter(None, map(str.strip, (options.proxy_bypass or "").split(",")))
    bypass = ";".join(f"*{domain}" if domain.startswith(".") else domain for domain in domains)
    return [f"--proxy-server={options.proxy_server}", *([f"--proxy-bypass-list={bypass}"] if bypass else [])]


def _merge_list_switches(switches: list[str]) -> list[str]:
    other_switches: list[str] = []
    list_values: dict[str, list[str]] = {}
    for switch in switches:
        name, _, value = switch.partition("=")
        if name in _LIST_SWITCHES:
            list_values.setdefault(name, []).append(value)
        else:
            other_switches.append(switch)
    return other_switches + [f"{name}={','.join(values)}" for name, values in list_values.items()]
