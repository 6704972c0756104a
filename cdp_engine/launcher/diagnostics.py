"""Advice for a failed launch, chosen by the browser's stderr."""

from ..errors import LaunchError, TargetGone
from .executables import Executable

_ADVICE_BY_STDERR_TEXT = {
    "without --no-sandbox": "Chromium has no sandbox for root. Run as another user, or do not ask for the sandbox.",
    "Missing X server": "There is no display. Run the browser headless, or set DISPLAY.",
    "error while loading shared libraries": "A system library is missing. Install the system chromium package.",
    "ProcessSingleton": "Another browser has this profile open. Close it, or choose another profile.",
}
_SANDBOX_STDERR_TEXTS = ("No usable sandbox", "SUID sandbox helper")
_SANDBOX_ADVICE = """\
Chromium may not create the user namespace for its sandbox. On Ubuntu 23.10 and later, allow it with an AppArmor \
profile: save these lines as /etc/apparmor.d/cdp-engine, then run `sudo service apparmor reload`.
  abi <abi/4.0>,
  profile cdp-engine "{path}" flags=(unconfined) {{
    userns,
  }}
Or install Google Chrome's package, which Ubuntu already allows. Elsewhere, allow unprivileged user namespaces. \
As a last resort, and only for sites that you trust, use --no-sandbox."""
_SNAP_ADVICE = (
    "This Chromium is a snap, which may not open a profile in a hidden directory or outside the home directory. "
    "Run `cdp-engine install` for another browser, or choose a user data directory under ~/snap/chromium/common."
)


def create_launch_error(message: str, cause: TargetGone, executable: Executable) -> LaunchError:
    """`message`, followed by the advice that matches `cause.browser_output`."""
    stderr = "\n".join(cause.browser_output)
    if executable.is_snap and "Singleton" in stderr:
        advice = [_SNAP_ADVICE]
    elif any(text in stderr for text in _SANDBOX_STDERR_TEXTS):
        advice = [_SANDBOX_ADVICE.format(path=executable.path.resolve())]
    else:
        advice = [line for text, line in _ADVICE_BY_STDERR_TEXT.items() if text in stderr]
    return LaunchError("\n".join([message, *advice]))
