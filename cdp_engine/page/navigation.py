"""URL normalization, and starting a navigation, a history traversal or a reload."""

import re

from ..errors import DeadlineExceeded, InvalidInput, NavigationError, ProtocolError
from ..utils.text import to_single_line, truncate
from .page import Page
from .settle import SettleWatcher

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_LOCAL_HOST = re.compile(r"(localhost|[^/?#]*\.localhost|[\d.]+|\[[\da-f:]+\]|[^/?#.]+)(:\d+)?([/?#]|$)", re.IGNORECASE)
_C0_CONTROL_OR_SPACE = "".join(map(chr, range(0x21)))
_WEB_SCHEMES = frozenset({"http", "https", "about", "data", "blob", "chrome"})
_CRASHING_URL = re.compile(r"(?i)(chrome|about):[/\\]*(settings|history|extensions|apps|help|password-manager)\b")
_MAX_URL_LENGTH = 2_000_000
_DOWNLOAD_EVENT_TIMEOUT = 0.2
_SAME_URL_ENTRY_TIMEOUT = 0.1


def normalize_url(text: str, *, allow_files: bool, option_name: str = "allow_file_urls") -> str:
    """Return the URL that `text` means in an address bar. `option_name` is how errors spell `allow_files`."""
    url = re.sub(r"[\t\r\n]", "", text).strip(_C0_CONTROL_OR_SPACE)  # Browsers ignore these.
    if not url or len(url) > _MAX_URL_LENGTH:
        raise InvalidInput(f"A URL needs from 1 to {_MAX_URL_LENGTH} characters.")
    if not _SCHEME.match(url):
        if url[0] in "/\\.":
            raise InvalidInput(f"{_format_url(url)} is a path, not a URL. Add the scheme and host.")
        url = ("http://" if _LOCAL_HOST.match(url) else "https://") + url
    inner_url = re.sub(r"(?i)^(view-source:[\x00-\x20]*)+", "", url)
    scheme = inner_url.partition(":")[0].lower()
    if scheme == "javascript":
        raise InvalidInput("A javascript: URL is no page. Evaluate the script instead.")
    if scheme not in _WEB_SCHEMES and not allow_files:
        raise InvalidInput(
            f"{_format_url(scheme)}: URLs are refused, since they can reach local files. Serve the page over HTTP, "
            f"or enable {option_name}."
        )
    if _CRASHING_URL.match(inner_url):
        raise InvalidInput(f"{_format_url(url)} would crash an automated browser.")
    return url


async def navigate(page: Page, url: str, settle_watcher: SettleWatcher) -> None:
    display_url = _format_url(page.redact(url))
    if reason := page.context_state.network.get_block_reason(url):
        raise NavigationError(f"{display_url} was not opened: {reason}")
    main = page.frames.main
    serial = main.serial
    page.navigation_waiter.start_deadline()
    try:
        reply = await page.session.send("Page.navigate", {"url": url}, timeout=page.timeouts.navigation)
    except ProtocolError as error:
        raise InvalidInput(f"{display_url} cannot be opened: {error.reason}.") from error
    except DeadlineExceeded as error:
        page.navigation_waiter.stop_loading()
        raise NavigationError(f"{display_url} did not answer in {page.timeouts.navigation:g} s.") from error
    error_text = reply.get("errorText")
    if reply.get("isDownload"):
        settle_watcher.expect_download()
        page.frames.abandon_navigation(main.id)
    elif error_text == "net::ERR_ABORTED":
        page.frames.abandon_navigation(main.id, reply.get("loaderId"))
        await page.wait_until(lambda: settle_watcher.new_downloads, _DOWNLOAD_EVENT_TIMEOUT)
        if not settle_watcher.new_downloads:
            raise NavigationError(f"{display_url} gave no page ({error_text}). The tab still shows the previous one.")
    elif "loaderId" in reply:
        timeout = page.navigation_waiter.clamp_timeout(page.timeouts.action if error_text else page.timeouts.navigation)
        await page.wait_until(lambda: main.serial != serial, timeout)
        if error_text and error_text != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
            redirect_chain = page.network.get_redirect_chain(reply["loaderId"])
            final_url = redirect_chain[-1].url if redirect_chain else url
            redirect_clause = f" led to {_format_url(page.redact(final_url))}, which" if len(redirect_chain) > 1 else ""
            reason = page.context_state.network.get_block_reason(final_url) or error_text
            raise NavigationError(f"{display_url}{redirect_clause} was not opened: {reason}")


async def navigate_history(page: Page, delta: int) -> None:
    history = await page.session.send("Page.getNavigationHistory")
    index = history["currentIndex"] + delta
    if not 0 <= index < len(history["entries"]):
        raise NavigationError(f"There is no {'earlier' if delta < 0 else 'later'} page in this tab's history.")
    entry, main = history["entries"][index], page.frames.main
    initial_state = _get_navigation_state(page)
    page.navigation_waiter.start_deadline()
    await page.session.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})

    def has_begun() -> bool:
        return _get_navigation_state(page) != initial_state

    # An entry with the same URL differs only in its state, so traversing to it may emit no event.
    await page.wait_until(has_begun, _SAME_URL_ENTRY_TIMEOUT if entry["url"] == main.url else page.timeouts.action)


async def reload(page: Page) -> None:
    main = page.frames.main
    serial = main.serial
    page.navigation_waiter.start_deadline()
    await page.session.send("Page.reload")
    await page.wait_until(lambda: main.navigation or main.serial != serial, page.timeouts.action)


def _get_navigation_state(page: Page) -> list[tuple[int, str, int]]:
    return [(frame.serial, frame.url, frame.navigation_serial) for frame in page.frames]


def _format_url(url: str) -> str:
    return to_single_line(truncate(url, 200))
