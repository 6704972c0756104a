"""Converts the settings into the options and the initial storage state of a browser context."""

from pathlib import Path
from typing import Any

from cdp_engine import (
    GENERIC_PHONE,
    ContextOptions,
    Emulation,
    InvalidInput,
    Timeouts,
    checked_state,
    find_device,
    read_storage_state,
)
from cdp_engine.utils.text import quote_text

from .model import Settings

# How the engine's messages name these options, since a client can change them only through a flag.
_FLAGS_BY_OPTION = {
    "allowed_origins": "--allowed-origins",
    "blocked_origins": "--blocked-origins",
    "allow_file_urls": "--allow-unrestricted-file-access",
}


def validate_context_settings(settings: Settings) -> None:
    """Raise InvalidInput for a setting that no context could be opened with."""
    create_context_options(settings)
    load_storage_state(settings)


def create_context_options(settings: Settings) -> ContextOptions:
    return ContextOptions(
        emulation=_create_emulation(settings),
        timeouts=Timeouts(
            action=settings.timeout_action, navigation=settings.timeout_navigation, settle=settings.timeout_settle
        ),
        snapshot_format=settings.snapshot_format,
        test_id_attribute=settings.test_id_attribute,
        init_scripts=[_read_init_script(path) for path in settings.init_script],
        allow_file_urls=settings.allow_unrestricted_file_access,
        allowed_origins=settings.allowed_origins,
        blocked_origins=settings.blocked_origins,
        extra_http_headers=settings.extra_http_headers,
        http_credentials=settings.http_credentials,
        permissions=settings.grant_permissions,
        ignore_https_errors=settings.ignore_https_errors,
        block_service_workers=settings.block_service_workers,
        option_names=_FLAGS_BY_OPTION,
    )


def _create_emulation(settings: Settings) -> Emulation:
    """An explicit setting overrides the device's value."""
    name = GENERIC_PHONE if settings.mobile else settings.device
    device = find_device(name) if name else Emulation()
    return Emulation(
        viewport=settings.viewport_size or device.viewport,
        device_scale_factor=settings.device_scale_factor or device.device_scale_factor,
        is_mobile=device.is_mobile if settings.is_mobile is None else settings.is_mobile,
        has_touch=device.has_touch if settings.has_touch is None else settings.has_touch,
        user_agent=settings.user_agent or device.user_agent,
        locale=settings.locale,
        timezone_id=settings.timezone_id,
        geolocation=settings.geolocation.model_dump() if settings.geolocation else None,
        media_features={"prefers-color-scheme": settings.color_scheme} if settings.color_scheme else {},
    )


def _read_init_script(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InvalidInput(f"The init script {quote_text(str(path))} cannot be read: {cause}.") from error


def load_storage_state(settings: Settings) -> dict[str, Any] | None:
    """A file is read again for each context."""
    source = settings.storage_state
    if isinstance(source, Path):
        return read_storage_state(source)
    try:
        return None if source is None else checked_state(source)
    except InvalidInput as error:
        raise InvalidInput(f"The storage state in the config cannot be used: {error}") from error
