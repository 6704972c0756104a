"""Emulation of the screen, device, locale and media of a page."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..errors import InvalidInput, ProtocolError
from ..protocol import Json, Session
from ..utils.headers import validate_headers
from ..utils.tasks import spawn_background_task

HEADLESS_VIEWPORT = (1280, 720)
_MAX_VIEWPORT_LENGTH = 10_000
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*")
# Only the syntax is checked, because Chromium knows time zones that the system's database may lack.
_TIME_ZONE = re.compile(
    r"(?i)((Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US|Canada|Brazil|Chile"
    r"|Mexico)/[\w/+-]+|[\w+:-]+)"
)
_PLATFORMS = {"Android": "Android", "Windows": "Windows", "Macintosh": "macOS", "Linux": "Linux"}


@dataclass(frozen=True, kw_only=True)
class Emulation:
    viewport: tuple[int, int] | None = None
    """None is 1280x720 when headless, and otherwise the window's size."""
    device_scale_factor: float | None = None
    is_mobile: bool = False
    has_touch: bool = False
    user_agent: str | None = None
    locale: str | None = None
    timezone_id: str | None = None
    geolocation: Mapping[str, float] | None = None
    """`latitude`, `longitude` and `accuracy`."""
    media: str = ""
    """"screen" or "print"."""
    media_features: Mapping[str, str] = field(default_factory=dict)
    """Such as {"prefers-color-scheme": "dark"}."""

    def __post_init__(self) -> None:
        if self.viewport and not all(1 <= side <= _MAX_VIEWPORT_LENGTH for side in self.viewport):
            raise InvalidInput(f"The width and height must each be from 1 to {_MAX_VIEWPORT_LENGTH}.")
        if self.locale and not _LANGUAGE_TAG.fullmatch(self.locale):
            raise InvalidInput("The locale must be a language tag, such as de-DE.")
        if self.timezone_id and not _TIME_ZONE.fullmatch(self.timezone_id):
            raise InvalidInput("The time zone must be an IANA name, such as Europe/Berlin.")
        validate_headers({"User-Agent": self.user_agent or ""})


class EmulationManager:
    """Applies a page's emulation to its sessions. Only the main session takes the device metrics."""

    def __init__(self, emulation: Emulation, default_user_agent: str) -> None:
        self.current = emulation
        self._default_user_agent = default_user_agent

    def set_up_session(self, session: Session, *, is_main: bool) -> list[asyncio.Future[Json]]:
        return self._send_changes(session, Emulation(), self.current, is_main=is_main)

    async def update_sessions(
        self, emulation: Emulation, main_session: Session, iframe_sessions: Iterable[Session]
    ) -> None:
        """Only the replies of `main_session` are awaited, because a frame's process may be unresponsive."""
        for session in iframe_sessions:
            self._send_changes(session, self.current, emulation, is_main=False)
        await asyncio.gather(*self._send_changes(main_session, self.current, emulation, is_main=True))
        self.current = emulation

    def _send_changes(
        self, session: Session, old: Emulation, new: Emulation, *, is_main: bool
    ) -> list[asyncio.Future[Json]]:
        old_commands = _build_commands(old, self._default_user_agent, is_main)
        return [
            _send_override(session, method, params)
            for method, params in _build_commands(new, self._default_user_agent, is_main).items()
            if params != old_commands[method]
        ]


def get_user_agent_override(emulation: Emulation, default_user_agent: str) -> Json:
    """Derive the client hints from the user agent string. Only Chromium-based browsers send them."""
    user_agent = emulation.user_agent or (default_user_agent if emulation.locale else "")
    override: Json = {"userAgent": user_agent} | ({"acceptLanguage": emulation.locale} if emulation.locale else {})
    if version := re.search(r"Chrome/([0-9]+)", user_agent):
        override["userAgentMetadata"] = {
            "brands": [{"brand": "Chromium", "version": version[1]}],
            "platform": next((name for token, name in _PLATFORMS.items() if token in user_agent), ""),
            "mobile": "Mobile" in user_agent,
            **dict.fromkeys(("platformVersion", "architecture", "model"), ""),
        }
    return override


def _send_override(session: Session, method: str, params: Json) -> asyncio.Future[Json]:
    if method == "Emulation.setDeviceMetricsOverride" and not params["width"]:
        session.send("Emulation.clearDeviceMetricsOverride")  # A size of 0 alone keeps the previous size.
    reply = session.send(method, params)
    if method not in ("Emulation.setLocaleOverride", "Emulation.setTimezoneOverride"):
        return reply
    return spawn_background_task(_ignore_existing_override(reply))


async def _ignore_existing_override(reply: asyncio.Future[Json]) -> Json:
    """The locale and the time zone belong to the process, which a popup may share with its opener."""
    try:
        return await reply
    except ProtocolError as error:
        if "already in effect" not in error.reason:
            raise
        return {}


def _build_commands(emulation: Emulation, default_user_agent: str, is_main: bool) -> dict[str, Json]:
    width, height = emulation.viewport or (0, 0)
    features = [{"name": name, "value": value} for name, value in emulation.media_features.items()]
    commands: dict[str, Json] = {
        "Emulation.setUserAgentOverride": get_user_agent_override(emulation, default_user_agent),
        "Emulation.setLocaleOverride": {"locale": emulation.locale or ""},
        "Emulation.setTimezoneOverride": {"timezoneId": emulation.timezone_id or ""},
        "Emulation.setGeolocationOverride": {"accuracy": 0, **emulation.geolocation} if emulation.geolocation else {},
        "Emulation.setEmulatedMedia": {"media": emulation.media, "features": features},
        "Emulation.setTouchEmulationEnabled": {"enabled": emulation.has_touch, "maxTouchPoints": 5},
    }
    if is_main:
        commands["Emulation.setDeviceMetricsOverride"] = {
            "width": width,
            "height": height,
            "screenWidth": width,
            "screenHeight": height,
            "deviceScaleFactor": emulation.device_scale_factor or 0,
            "mobile": emulation.is_mobile,
        }
        if emulation.is_mobile:
            orientation = ("landscapePrimary", 90) if width > height else ("portraitPrimary", 0)
            commands["Emulation.setDeviceMetricsOverride"]["screenOrientation"] = {
                "type": orientation[0],
                "angle": orientation[1],
            }
    return commands
