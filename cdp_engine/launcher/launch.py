"""Launching a browser on this machine."""

import asyncio
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path

from ..errors import EngineError, TargetGone
from ..protocol import Connection, Transport
from ..protocol.wire_log import open_wire_log
from ..utils.tasks import spawn_background_task, wait_uninterrupted
from .browser_connection import BrowserConnection
from .diagnostics import create_launch_error
from .environment import create_short_symlink, ensure_utf8_locale, remove_short_symlink
from .executables import Executable, choose_browser
from .host import Host
from .options import BrowserOptions
from .process import BrowserProcess
from .profiles import Profile, acquire_profile, remove_abandoned_profiles
from .session_cookies import preserve_session_cookies, restore_session_cookies
from .switches import get_launch_switches
from .versions import check_version
lazy from ..protocol.websocket import WebSocketTransport

_PING_TIMEOUT = 2.5  # A browser that does not answer in this time at close has hung, and is killed.
_GRACEFUL_EXIT_TIMEOUT = 30.0  # For writing a persistent profile, which takes seconds on a busy machine.


async def launch_browser(options: BrowserOptions, cleanup: AsyncExitStack) -> BrowserConnection:
    wire_log = await open_wire_log(cleanup)
    host = Host.current()
    headless = not host.has_display if options.headless is None else options.headless
    executable = await asyncio.to_thread(choose_browser, options, host, headless=headless)

    file_cleanup = ExitStack()
    cleanup.push_async_callback(asyncio.to_thread, file_cleanup.close)
    # Uninterrupted, or a cancelled launch would unwind `file_cleanup` while the thread still adds to it.
    profile, environ, temporary_directories = await wait_uninterrupted(
        asyncio.to_thread(_prepare_files, options, host, executable, file_cleanup)
    )
    process = BrowserProcess(
        [str(executable.path), *get_launch_switches(options, executable, profile.directory, host, headless=headless)],
        use_pipe=host.can_pass_pipes,
        env=environ,
        temporary_directories=temporary_directories,
    )
    exit_timeout = 0.0  # Only a running browser with a persistent profile has anything to save.
    cleanup.push_async_callback(lambda: process.stop(exit_timeout))
    spawn_background_task(asyncio.to_thread(remove_abandoned_profiles))

    try:
        async with asyncio.timeout(options.launch_timeout or None):
            transport = process.pipe or await _connect_to_port(process, cleanup)
            connection = Connection(transport, process.create_exit_error, wire_log=wire_log)
            cleanup.callback(_request_exit, connection)
            version = await connection.root.send("Browser.getVersion", timeout=float("inf"))
    except TargetGone as error:
        raise create_launch_error(f"{executable.path} did not start. {error}", error, executable) from error
    except TimeoutError as error:
        cause = await process.create_exit_error(f"{executable.path} did not answer in {options.launch_timeout:g} s.")
        raise create_launch_error(str(cause), cause, executable) from error
    check_version(version["product"], str(executable.path))

    async def kill_if_unresponsive() -> None:
        nonlocal exit_timeout
        try:
            await connection.root.send("Browser.getVersion", timeout=_PING_TIMEOUT)
        except TargetGone:
            pass  # It may be exiting already, as after its last window was closed.
        except EngineError:
            exit_timeout = 0.0
            connection.close()

    if not profile.is_temporary:
        exit_timeout = _GRACEFUL_EXIT_TIMEOUT
        is_shell = executable.is_headless_shell or version["product"].startswith("HeadlessChrome/")
        await restore_session_cookies(connection.root, profile.directory, cleanup, save_on_exit=is_shell)
        cleanup.push_async_callback(kill_if_unresponsive)

    notices = [profile.notice] if profile.notice else []
    if options.channel == "chrome" != executable.source and not options.executable_path:
        notices.append(f"Google Chrome is not installed or is too old, so this browser is {executable.path}.")
    return BrowserConnection(
        connection=connection,
        kind="launched",
        shares_disk=not executable.is_snap,
        headless=headless,
        version=version["product"],
        user_agent=version["userAgent"],
        profile_dir=None if profile.is_temporary else profile.directory,
        profile_name=profile.name,
        pid=process.pid,
        notices=notices,
        cleanup=cleanup,
    )


def _prepare_files(
    options: BrowserOptions, host: Host, executable: Executable, cleanup: ExitStack
) -> tuple[Profile, dict[str, str], list[Path]]:
    """Return the locked profile, the browser's environment, and the directories that must not outlive it. Blocks."""
    profile = acquire_profile(options)
    cleanup.callback(profile.release)
    environ = dict(host.environ if options.env is None else options.env)
    temporary_directories = []
    if host.system == "linux":
        environ = ensure_utf8_locale(environ)
    if profile.is_temporary:
        # A killed browser leaves its socket and other temporary files, so they go in a directory that is deleted.
        environ["TMPDIR"] = str(profile.directory)
        temporary_directories.append(profile.directory)
    elif not executable.is_headless_shell:
        preserve_session_cookies(profile.directory, options)
    if host.system != "windows" and (symlink := create_short_symlink(Path(environ.get("TMPDIR", "")))):
        cleanup.callback(remove_short_symlink, symlink)
        environ["TMPDIR"] = str(symlink)
        temporary_directories.append(symlink.parent)
    return profile, environ, temporary_directories


async def _connect_to_port(process: BrowserProcess, cleanup: AsyncExitStack) -> Transport:
    url = await process.wait_for_websocket_url()
    if url is None:
        raise await process.create_exit_error("The browser process ended.")
    transport = await WebSocketTransport.connect(url)
    cleanup.push_async_callback(transport.aclose)
    return transport


def _request_exit(connection: Connection) -> None:
    connection.root.send("Browser.close")
    connection.close()
