"""Tracks each download from the page that started it to its file."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ..errors import InvalidInput, TargetGone
from ..launcher.browser_connection import BrowserConnection
from ..page.context_state import ContextState
from ..page.downloads import Download
from ..page.frame_manager import Frame
from ..page.page import Page
from ..protocol import Json
from ..utils.file_names import create_unique_file, ignore_default_directory, sanitize_file_name
from .shared_directory import is_directory_shared
from .target_manager import TargetManager

type _Behavior = Literal["allowAndName", "default", "deny"]

_IS_DOCUMENT_EMPTY = "!document.querySelector('body *') && !document.body?.textContent.trim()"
_EMPTY_CHECK_TIMEOUT = 2.0
_MAX_URL_LENGTH = 2000


class _ContextSettings(NamedTuple):
    state: ContextState[Page]
    context_params: Json
    behavior: _Behavior
    directory: Path


class DownloadManager:
    """Chromium saves a download under its guid. A complete file is renamed to the sanitized suggested name."""

    def __init__(self, connection: BrowserConnection, targets: TargetManager) -> None:
        self._connection = connection
        self._root = connection.connection.root
        self._targets = targets
        self._contexts: dict[ContextState[Page], _ContextSettings] = {}
        self._downloads_by_guid: dict[str, tuple[Download, _ContextSettings]] = {}
        """The downloads in progress."""
        self._is_shared_by_directory: dict[Path, bool] = {}
        self._root.on("Browser.downloadWillBegin", self._on_download_will_begin)
        self._root.on("Browser.downloadProgress", self._on_download_progress)

    async def add_context(self, state: ContextState[Page], context_params: Json) -> None:
        """Set the context's download behavior, and track its downloads. `context_params` is a `Context.scope`."""
        directory = state.options.downloads_dir.absolute()
        behavior = await self._choose_behavior(directory, context_params)
        self._contexts[state] = _ContextSettings(state, context_params, behavior, directory)
        params = {"behavior": behavior, "eventsEnabled": True, **context_params}
        if behavior == "allowAndName":
            params["downloadPath"] = str(directory)
        await self._root.send("Browser.setDownloadBehavior", params)

    def remove_context(self, state: ContextState[Page]) -> None:
        self._contexts.pop(state, None)

    async def _choose_behavior(self, directory: Path, context_params: Json) -> _Behavior:
        if self._connection.kind == "attached" and not context_params:  # The user's profile keeps its own directory.
            return "default"
        if self._connection.shares_disk:
            return "allowAndName"
        if directory not in self._is_shared_by_directory:
            async with self._targets.open_hidden_page(context_params) as page:
                self._is_shared_by_directory[directory] = await is_directory_shared(directory, page)
        return "allowAndName" if self._is_shared_by_directory[directory] else "deny"

    def _on_download_will_begin(self, event: Json) -> None:
        for settings in self._contexts.values():
            for page in settings.state.pages:
                if frame := page.frames.get(event["frameId"]):
                    name = sanitize_file_name(page.redact(event["suggestedFilename"]))
                    download = Download(event["url"][:_MAX_URL_LENGTH], name)
                    self._downloads_by_guid[event["guid"]] = download, settings
                    if settings.behavior == "allowAndName":
                        self._admit_download(event["guid"], download, settings)
                    self._assign_download(download, page, frame)
                    return

    def _admit_download(self, guid: str, download: Download, settings: _ContextSettings) -> None:
        """Cancel `download` if the `before_download` option rejects it."""
        options = settings.state.options
        ignore_default_directory(options.downloads_dir)
        try:
            if options.before_download:
                options.before_download(download)
        except InvalidInput as error:
            download.failure = str(error)
            self._root.send("Browser.cancelDownload", {"guid": guid, **settings.context_params})

    def _assign_download(self, download: Download, page: Page, frame: Frame) -> None:
        """Add `download` to `page`. If `page` is an empty popup, close it and add `download` to its opener."""

        def assign(*, is_empty_popup: bool) -> None:
            owner = page
            if is_empty_popup and page.opener:
                self._root.send("Target.closeTarget", {"targetId": page.target_id})
                page.session.close(TargetGone("The tab only began a download, so it was closed."))
                owner = page.opener
            owner.downloads.add(download)
            page.frames.on_download_began(frame)
            page.condition.notify_all()

        if not page.opener or page.url != "about:blank" or frame is not page.frames.main:
            assign(is_empty_popup=False)
        elif page.session.close_error or not (page.scriptable_opener or frame.url):
            assign(is_empty_popup=True)
        else:  # A script may have written to the popup without navigating it.
            params = {"expression": _IS_DOCUMENT_EMPTY, "returnByValue": True}
            reply = page.session.send("Runtime.evaluate", params, timeout=_EMPTY_CHECK_TIMEOUT)
            reply.add_done_callback(lambda _: assign(is_empty_popup=bool(page.session.close_error) or _is_true(reply)))

    def _on_download_progress(self, event: Json) -> None:
        if event["state"] == "inProgress" or event["guid"] not in self._downloads_by_guid:
            return
        download, settings = self._downloads_by_guid.pop(event["guid"])
        guid_path = settings.directory / event["guid"]
        if settings.behavior == "deny":
            download.state, download.failure = "failed", "the browser runs on another machine, and cannot save here"
        elif download.failure:  # `before_download` rejected it, but a small file completes before it is cancelled.
            download.state = "failed"
            with suppress(OSError):
                guid_path.unlink()
        elif event["state"] != "completed":
            download.state, download.failure = "failed", "it was cancelled or interrupted"
        elif settings.behavior == "default":
            download.state = "elsewhere"
        else:
            try:
                download.path = guid_path.replace(create_unique_file(settings.directory, download.suggested_name))
                download.state = "saved"
            except OSError as error:
                download.state, download.failure = "failed", error.strerror or "it could not be renamed"
        settings.state.condition.notify_all()


def _is_true(evaluation: asyncio.Future[Json]) -> bool:
    """False if the evaluation failed, as in a page that is busy or shows a dialog."""
    return (
        not evaluation.cancelled() and not evaluation.exception() and evaluation.result()["result"].get("value") is True
    )
