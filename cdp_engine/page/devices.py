"""Common devices, with the names and screens that Playwright gives them."""

import difflib
from dataclasses import replace
from typing import NamedTuple

from ..errors import InvalidInput
from ..utils.text import quote_text, truncate
from .emulation import HEADLESS_VIEWPORT, Emulation

GENERIC_PHONE = "Pixel 10"

_CHROME_PRODUCT = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0"
_WINDOWS_USER_AGENT = f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {_CHROME_PRODUCT} Safari/537.36"


def _format_ios_ua(version: str, system: str = "iPhone; CPU iPhone OS") -> str:
    return (
        f"Mozilla/5.0 ({system} {version.replace('.', '_')} like Mac OS X) "
        f"AppleWebKit/605.1.15 (KHTML, like Gecko) Version/{version} Mobile/15E148 Safari/604.1"
    )


def _format_android_ua(version: int, model: str = "{name}", form_factor: str = "Mobile ") -> str:
    return f"Mozilla/5.0 (Linux; Android {version}; {model}) {_CHROME_PRODUCT} {form_factor}Safari/537.36"


class _DeviceModel(NamedTuple):
    names: str
    portrait: tuple[int, int]
    landscape: tuple[int, int]
    scale: float
    user_agent: str


_MOBILE_MODELS = (
    _DeviceModel("iPhone SE", (320, 568), (568, 320), 2, _format_ios_ua("10.3")),
    _DeviceModel("iPhone SE (3rd gen)", (375, 667), (667, 375), 2, _format_ios_ua("18.5")),
    _DeviceModel("iPhone 11", (414, 715), (800, 364), 2, _format_ios_ua("12.2")),
    _DeviceModel("iPhone 11 Pro", (375, 635), (724, 325), 3, _format_ios_ua("12.2")),
    _DeviceModel("iPhone 12, iPhone 12 Pro", (390, 664), (750, 340), 3, _format_ios_ua("14.4")),
    _DeviceModel("iPhone 12 Pro Max", (428, 746), (832, 378), 3, _format_ios_ua("14.4")),
    _DeviceModel("iPhone 13, iPhone 13 Pro", (390, 664), (750, 342), 3, _format_ios_ua("15.0")),
    _DeviceModel("iPhone 13 Mini", (375, 629), (712, 327), 3, _format_ios_ua("15.0")),
    _DeviceModel("iPhone 13 Pro Max", (428, 746), (832, 380), 3, _format_ios_ua("15.0")),
    _DeviceModel("iPhone 14", (390, 664), (750, 340), 3, _format_ios_ua("16.0")),
    _DeviceModel("iPhone 14 Plus", (428, 746), (832, 378), 3, _format_ios_ua("16.0")),
    _DeviceModel("iPhone 14 Pro", (393, 660), (734, 343), 3, _format_ios_ua("16.0")),
    _DeviceModel("iPhone 14 Pro Max", (430, 740), (814, 380), 3, _format_ios_ua("16.0")),
    _DeviceModel("iPhone 15, iPhone 15 Pro", (393, 659), (734, 343), 3, _format_ios_ua("17.5")),
    _DeviceModel("iPhone 15 Plus, iPhone 15 Pro Max", (430, 739), (814, 380), 3, _format_ios_ua("17.5")),
    _DeviceModel("iPhone 16", (393, 659), (734, 343), 3, _format_ios_ua("18.7")),
    _DeviceModel("iPhone 16 Plus", (430, 739), (814, 380), 3, _format_ios_ua("18.7")),
    _DeviceModel("iPhone 16e, iPhone 17e", (390, 651), (726, 340), 3, _format_ios_ua("18.7")),
    _DeviceModel("iPhone 16 Pro, iPhone 17, iPhone 17 Pro", (402, 681), (756, 352), 3, _format_ios_ua("18.7")),
    _DeviceModel("iPhone 16 Pro Max, iPhone 17 Pro Max", (440, 763), (838, 390), 3, _format_ios_ua("18.7")),
    _DeviceModel(
        "iPad Mini, iPad (gen 5), iPad (gen 6)", (768, 1024), (1024, 768), 2, _format_ios_ua("12.2", "iPad; CPU OS")
    ),
    _DeviceModel("iPad (gen 7)", (810, 1080), (1080, 810), 2, _format_ios_ua("12.2", "iPad; CPU OS")),
    _DeviceModel("iPad (gen 11)", (656, 944), (944, 656), 2.5, _format_ios_ua("18.5", "iPad; CPU OS")),
    _DeviceModel("iPad Pro 11", (834, 1194), (1194, 834), 2, _format_ios_ua("12.2", "iPad; CPU OS")),
    _DeviceModel("Pixel 5", (393, 727), (802, 293), 2.75, _format_android_ua(11)),
    _DeviceModel("Pixel 6, Pixel 6a", (412, 839), (863, 360), 2.625, _format_android_ua(12)),
    _DeviceModel("Pixel 7, Pixel 7a, Pixel 8, Pixel 8a", (412, 839), (863, 360), 2.625, _format_android_ua(14)),
    _DeviceModel("Pixel 7 Pro", (412, 816), (840, 360), 3.5, _format_android_ua(13)),
    _DeviceModel("Pixel 8 Pro, Pixel 9 Pro XL", (448, 921), (945, 396), 3, _format_android_ua(14)),
    _DeviceModel("Pixel 9", (360, 732), (756, 308), 3, _format_android_ua(14)),
    _DeviceModel("Pixel 9 Pro", (427, 876), (900, 375), 3, _format_android_ua(14)),
    _DeviceModel("Pixel 10", (360, 732), (756, 308), 3, _format_android_ua(16)),
    _DeviceModel("Pixel 10 Pro", (427, 876), (900, 375), 3, _format_android_ua(16)),
    _DeviceModel("Pixel 10 Pro XL", (448, 921), (945, 396), 3, _format_android_ua(16)),
    _DeviceModel("Galaxy S8", (360, 740), (740, 360), 3, _format_android_ua(7, "SM-G950U")),
    _DeviceModel("Galaxy S9+", (320, 658), (658, 320), 4.5, _format_android_ua(8, "SM-G965U")),
    _DeviceModel("Galaxy S24", (360, 780), (780, 360), 3, _format_android_ua(14, "SM-S921U")),
    _DeviceModel("Galaxy Tab S9", (640, 1024), (1024, 640), 2.5, _format_android_ua(14, "SM-X710", form_factor="")),
    _DeviceModel("Moto G4", (360, 640), (640, 360), 3, _format_android_ua(7, "Moto G (4)")),
)

DEVICES = {
    name + orientation_suffix: Emulation(
        viewport=viewport,
        device_scale_factor=model.scale,
        is_mobile=True,
        has_touch=True,
        user_agent=model.user_agent.format(name=name),
    )
    for model in _MOBILE_MODELS
    for name in model.names.split(", ")
    for orientation_suffix, viewport in (("", model.portrait), (" landscape", model.landscape))
} | {
    name + density_suffix: Emulation(viewport=HEADLESS_VIEWPORT, device_scale_factor=scale, user_agent=user_agent)
    for name, user_agent in (
        ("Desktop Chrome", _WINDOWS_USER_AGENT),
        ("Desktop Edge", f"{_WINDOWS_USER_AGENT} Edg/156.0.0.0"),
    )
    for density_suffix, scale in (("", 1), (" HiDPI", 2))
}


def find_device(name: str) -> Emulation:
    """Look `name` up, ignoring case and whitespace."""
    names_by_key = {_normalize_name(device_name): device_name for device_name in DEVICES}
    if device_name := names_by_key.get(_normalize_name(name)):
        return DEVICES[device_name]
    suggestions = [
        names_by_key[match] for match in difflib.get_close_matches(_normalize_name(name[:100]), names_by_key, 4, 0.5)
    ]
    examples = ", ".join(suggestions or ["iPhone 15", GENERIC_PHONE, "iPad Mini", "Desktop Chrome"])
    raise InvalidInput(f"There is no device {quote_text(truncate(name, 60))}. Known ones include {examples}.")


def on_device(emulation: Emulation, device: Emulation) -> Emulation:
    """Return `emulation` with the screen and user agent of `device`. Locale, geolocation and media are kept."""
    return replace(
        emulation,
        viewport=device.viewport,
        device_scale_factor=device.device_scale_factor,
        is_mobile=device.is_mobile,
        has_touch=device.has_touch,
        user_agent=device.user_agent,
    )


def desktop_of(start: Emulation) -> Emulation:
    """Return the desktop emulation for a context whose initial emulation is `start`."""
    return Emulation(viewport=HEADLESS_VIEWPORT) if start.is_mobile else start


def _normalize_name(name: str) -> str:
    return "".join(name.lower().split())
