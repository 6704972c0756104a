"""Drive Chromium over raw CDP, through its accessibility tree. docs/library.md is the guide."""

from .actions.form import Field
from .actions.outcome import Outcome, Step
from .browser.browser import Browser
from .browser.context import Context
from .browser.storage.state_file import checked_state, read_storage_state
from .browser.tab import ACTION_BUDGET, REPLY_BUDGET, Tab
from .errors import (
    ActionError,
    CheckFailed,
    DeadlineExceeded,
    DialogOpen,
    ElementNotFound,
    EngineError,
    InvalidInput,
    LaunchError,
    NavigationError,
    PageHung,
    ProtocolError,
    ScriptError,
    TargetGone,
)
from .launcher.options import BrowserOptions
from .launcher.profiles import list_profiles
from .locators.model import Locator
from .network.request_log import Request
from .network.routes import AbortReason, ResourceType, Route
from .page.console import ConsoleMessage
from .page.context_options import ContextOptions, Timeouts
from .page.context_state import Ledger
from .page.devices import GENERIC_PHONE, desktop_of, find_device, on_device
from .page.dialogs import Dialog
from .page.downloads import Download
from .page.elements.resolver import Target
from .page.emulation import Emulation
from .page.reporter import Report
from .page.screenshot import Screenshot
from .page.web_storage import StorageKind, WebStorage
from .recording.codegen import code_of
from .recording.export import export_test, is_exported_test
from .recording.html_trace import Trace, TraceEntry
from .recording.recorder import Recording
from .recording.replay import Replay
from .recording.script import Script
from .recording.session_file import dump_script, load_script
from .utils.redaction import Redactor

__all__ = [
    "ACTION_BUDGET",
    "GENERIC_PHONE",
    "REPLY_BUDGET",
    "AbortReason",
    "ActionError",
    "Browser",
    "BrowserOptions",
    "CheckFailed",
    "ConsoleMessage",
    "Context",
    "ContextOptions",
    "DeadlineExceeded",
    "Dialog",
    "DialogOpen",
    "Download",
    "ElementNotFound",
    "Emulation",
    "EngineError",
    "Field",
    "InvalidInput",
    "LaunchError",
    "Ledger",
    "Locator",
    "NavigationError",
    "Outcome",
    "PageHung",
    "ProtocolError",
    "Recording",
    "Redactor",
    "Replay",
    "Report",
    "Request",
    "ResourceType",
    "Route",
    "Screenshot",
    "Script",
    "ScriptError",
    "Step",
    "StorageKind",
    "Tab",
    "Target",
    "TargetGone",
    "Timeouts",
    "Trace",
    "TraceEntry",
    "WebStorage",
    "checked_state",
    "code_of",
    "desktop_of",
    "dump_script",
    "export_test",
    "find_device",
    "is_exported_test",
    "list_profiles",
    "load_script",
    "on_device",
    "read_storage_state",
]
