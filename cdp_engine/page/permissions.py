"""The mapping from web permission names, which Playwright also uses, to CDP permission types."""

from collections.abc import Iterable

from ..errors import InvalidInput
from ..utils.text import quote_text, truncate

_SENSORS = ("accelerometer", "ambient-light-sensor", "gyroscope", "magnetometer")
_CDP_PERMISSION_TYPES = {
    "background-sync": ["backgroundSync"],
    "camera": ["videoCapture"],
    "clipboard-read": ["clipboardReadWrite"],
    "clipboard-write": ["clipboardSanitizedWrite"],
    "geolocation": ["geolocation"],
    "local-fonts": ["localFonts"],
    "local-network-access": ["localNetworkAccess", "localNetwork", "loopbackNetwork"],
    "microphone": ["audioCapture"],
    "midi": ["midi"],
    "midi-sysex": ["midiSysex"],
    "notifications": ["notifications"],
    "payment-handler": ["paymentHandler"],
    "screen-wake-lock": ["wakeLockScreen"],
    "storage-access": ["storageAccess"],
} | {name: ["sensors"] for name in _SENSORS}


def to_chromium_permissions(names: Iterable[str]) -> list[str]:
    try:
        return sorted({permission for name in names for permission in _CDP_PERMISSION_TYPES[name]})
    except KeyError as error:
        unknown, known = quote_text(truncate(error.args[0], 60)), ", ".join(sorted(_CDP_PERMISSION_TYPES))
        raise InvalidInput(f"{unknown} is no permission. Choose from {known}.") from error
