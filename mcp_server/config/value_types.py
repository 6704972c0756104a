"""The types of settings. Each takes both the text of a flag or variable and the JSON of a config file."""

import json
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, ValidationInfo

from cdp_engine import BrowserOptions, InvalidInput
from cdp_engine.utils.headers import parse_header_lines
from cdp_engine.utils.secrets_file import read_secrets_file

CAPABILITIES = ("config", "devtools", "network", "pdf", "storage", "testing", "vision")
_CORE_CAPABILITIES = ("core", "core-input", "core-install", "core-navigation", "core-tabs")
_UNLIMITED_TIMEOUT = 24 * 3600.0
_PROXY_SCHEMES = ("http", "https", "socks4", "socks5")


def to_milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


@contextmanager
def _convert_engine_error() -> Iterator[None]:
    """Pydantic reports only a ValueError with its field's location."""
    try:
        yield
    except InvalidInput as error:
        raise ValueError(str(error)) from error


def _create_splitter(separator: str) -> Callable[[Any], Any]:
    def split(value: Any) -> Any:
        texts = [value] if isinstance(value, str) else value
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            return value
        return [item.strip() for text in texts for item in text.split(separator) if item.strip()]

    return split


def _to_absolute_path(path: Path, info: ValidationInfo) -> Path:
    base_directory: Path = (info.context or {}).get("base_directory", Path())
    try:
        return (base_directory / path.expanduser()).absolute()
    except RuntimeError as error:
        raise ValueError(f"{path} starts with an unknown user's home directory") from error


def _require_file(path: Path) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
        raise ValueError(f"there is no file {path}")
    return path


def _require_directory_or_absent(path: Path) -> Path:
    try:
        if not stat.S_ISDIR(path.stat().st_mode):  # Path.exists would hide an unusable path.
            raise ValueError(f"{path} is not a directory")
    except FileNotFoundError:
        pass
    except OSError as error:
        raise ValueError(f"{path} cannot be used: {error.strerror}") from error
    return path


def _reject_git_directory(path: Path) -> Path:
    if any(part.casefold() == ".git" for part in path.resolve().parts):
        raise ValueError(f"{path} is under .git, where nothing is written")
    return path


def _parse_size(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"width", "height"}:
        return value["width"], value["height"]
    if isinstance(value, str) and (match := re.fullmatch(r"\s*(\d+)\s*[xX,]\s*(\d+)\s*", value)):
        return match.groups()
    if isinstance(value, tuple):
        return value
    raise ValueError('give a width and a height, as 1280x720 or {"width": 1280, "height": 720}')


def _parse_headers(value: Any) -> Any:
    if not isinstance(value, str | list):
        return value
    with _convert_engine_error():
        return parse_header_lines(value.splitlines() if isinstance(value, str) else map(str, value))


def _load_secrets(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str):
        return value
    with _convert_engine_error():
        return read_secrets_file(_to_absolute_path(Path(value), info))


def _normalize_capabilities(names: list[str]) -> list[str]:
    capabilities = ["devtools" if name == "tracing" else name for name in names if name not in _CORE_CAPABILITIES]
    if unknown := [name for name in capabilities if name not in CAPABILITIES]:
        raise ValueError(f"{unknown[0]!r} is no capability. Choose from {', '.join(CAPABILITIES)}")
    return list(dict.fromkeys(capabilities))


def _normalize_channel(name: str) -> str:
    if name == "webkit" or "firefox" in name:
        raise ValueError(f"{name} does not speak CDP. Use chrome, chromium or msedge, or keep playwright-mcp for it")
    channel = "chromium" if name == "chrome-for-testing" else name
    with _convert_engine_error():
        BrowserOptions(channel=channel)
    return channel


def _validate_profile_name(name: str) -> str:
    with _convert_engine_error():
        BrowserOptions(profile=name)
    return name


def _normalize_proxy_url(text: str) -> str:
    url = urlsplit(text if "://" in text else f"http://{text}")
    if url.scheme not in _PROXY_SCHEMES or not url.hostname or url.port == 0:
        raise ValueError("give an address such as http://proxy:3128 or socks5://proxy:1080")
    return url.geturl()


def _validate_cdp_endpoint(endpoint: str) -> str:
    if endpoint.startswith("extension://"):
        raise ValueError("the Playwright Extension needs Playwright. To drive your own Chrome, give the value chrome")
    return endpoint


def _parse_json(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _parse_storage_state(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, str | Path):
        return _require_file(_to_absolute_path(Path(value), info))
    if not isinstance(value, dict):
        raise ValueError("give the path of a storage state file, or the state itself")
    return value


def _parse_service_worker_mode(value: Any) -> Any:
    return value == "block" if value in ("allow", "block") else value


def _reject_webmcp(is_enabled: bool) -> bool:
    if is_enabled:
        raise ValueError("tools that pages register are not exposed. Call them through browser_evaluate")
    return is_enabled


def _to_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


AbsolutePath = Annotated[Path, AfterValidator(_to_absolute_path)]
ExistingFile = Annotated[AbsolutePath, AfterValidator(_require_file)]
ExistingFiles = Annotated[list[ExistingFile], BeforeValidator(_to_list)]
Directory = Annotated[AbsolutePath, AfterValidator(_require_directory_or_absent)]
OutputDirectory = Annotated[Directory, AfterValidator(_reject_git_directory)]
CommaList = Annotated[list[str], BeforeValidator(_create_splitter(","))]
SemicolonList = Annotated[list[str], BeforeValidator(_create_splitter(";"))]
Capabilities = Annotated[CommaList, AfterValidator(_normalize_capabilities)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False), AfterValidator(lambda milliseconds: milliseconds / 1000)]
TimeoutSeconds = Annotated[Seconds, AfterValidator(lambda seconds: seconds or _UNLIMITED_TIMEOUT)]
Size = Annotated[tuple[PositiveInt, PositiveInt], BeforeValidator(_parse_size)]
Headers = Annotated[dict[str, str], BeforeValidator(_parse_headers)]
Secrets = Annotated[dict[str, str], BeforeValidator(_load_secrets)]
JsonObject = Annotated[dict[str, Any], BeforeValidator(_parse_json)]
StorageState = Annotated[Path | dict[str, Any], BeforeValidator(_parse_storage_state)]
ChannelName = Annotated[str, AfterValidator(_normalize_channel)]
ProfileName = Annotated[str, AfterValidator(_validate_profile_name)]
ProxyUrl = Annotated[str, AfterValidator(_normalize_proxy_url)]
CdpEndpoint = Annotated[str, AfterValidator(_validate_cdp_endpoint)]
Port = Annotated[int, Field(ge=0, le=65535)]
Budget = Annotated[int, Field(ge=500)]
JsonHeaders = Annotated[dict[str, str], BeforeValidator(_parse_json)]
ServiceWorkerBlocking = Annotated[bool, BeforeValidator(_parse_service_worker_mode)]
WebMcpDisabled = Annotated[bool, AfterValidator(_reject_webmcp)]
