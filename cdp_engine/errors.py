"""The engine's exceptions. A message names the cause and, where there is one, the remedy.

EngineError
├── InvalidInput        an argument, option or file that cannot be used; nothing was changed
├── LaunchError         no browser could be found, launched or connected to
├── ProtocolError       Chromium refused a command
├── DeadlineExceeded    a command or a wait timed out
│   └── PageHung        the page's main thread is blocked
├── TargetGone          the tab or browser closed or crashed
├── DialogOpen          a JavaScript dialog blocks the page
├── NavigationError     a navigation failed
├── ScriptError         the caller's JavaScript threw
└── ActionError         an element could not be acted on
    ├── CheckFailed     an assertion on the page failed
    └── ElementNotFound a stale ref, or a selector that matches nothing
"""


class EngineError(Exception):
    """Base of everything cdp_engine raises."""


class InvalidInput(EngineError):
    """An argument, option or file cannot be used. Nothing was changed."""


class LaunchError(EngineError):
    """No browser could be found, launched or connected to."""


class ProtocolError(EngineError):
    """Chromium refused a command."""

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"Chromium refused {method}: {reason}")
        self.method = method
        self.reason = reason


class DeadlineExceeded(EngineError):
    """A command or a wait timed out."""


class PageHung(DeadlineExceeded):
    """The page's main thread is blocked, so it responds to no command."""

    def __init__(self, preface: str = "") -> None:
        super().__init__(f"{preface}The page is not responding. Wait and try again, or navigate, which replaces it.")


class TargetGone(EngineError):
    """The tab or browser closed or crashed. The message is `reason`, followed by `browser_output`."""

    def __init__(self, reason: str, browser_output: tuple[str, ...] = ()) -> None:
        output = "".join(f"\n  {line}" for line in browser_output)
        super().__init__(f"{reason} Its last output:{output}" if output else reason)
        self.reason = reason
        self.browser_output = browser_output
        """The last stderr lines of a launched browser whose process ended."""


class DialogOpen(EngineError):
    """A JavaScript dialog blocks the page until it is handled."""


class NavigationError(EngineError):
    """A navigation failed."""


class ScriptError(EngineError):
    """The caller's JavaScript threw."""


class ActionError(EngineError):
    """An element could not be acted on."""


class CheckFailed(ActionError):
    """An assertion on the page failed."""


class ElementNotFound(ActionError):
    """The ref is stale, or the selector matches nothing."""
