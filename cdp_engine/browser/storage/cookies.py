"""A context's cookies, each a dict as Playwright writes it."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from ...errors import InvalidInput, ProtocolError
from ...protocol import Json, Session
from ...utils.text import quote_text, truncate
from .state_file import validate_cookie

_COMMON_FIELDS = ("name", "value", "domain", "path", "expires", "httpOnly", "secure")
_BACKUP_FIELDS = (*_COMMON_FIELDS, "sameSite", "priority", "sourceScheme", "sourcePort", "partitionKey")
_HAS_CROSS_SITE_ANCESTOR = "_crHasCrossSiteAncestor"


class Cookies:
    def __init__(self, root: Session, context_params: Json) -> None:
        self._root = root
        self._context_params = context_params

    async def find(self, *, name: str | None = None, domain: str | None = None, path: str | None = None) -> list[Json]:
        """The cookies with `name`, on `domain` or a subdomain of it, and at `path` or below it."""
        return [
            cookie
            for cookie in map(_from_cdp_cookie, await self._get_cdp_cookies())
            if name in (None, cookie["name"])
            and (not domain or f".{cookie['domain']}".endswith(f".{_normalize_domain(domain)}"))
            and (not path or f"{cookie['path']}/".startswith(f"{path.rstrip('/')}/"))
        ]

    async def add(self, cookies: Sequence[Json]) -> None:
        """An expired cookie deletes the stored one. If the browser rejects a cookie, the others are still set."""
        validated_cookies = [validate_cookie(cookie) for cookie in cookies]
        # One command each, as Chromium does not say which cookie of a batch it rejects. It drops some with no error.
        await asyncio.gather(*(self._try_set_cookie(_to_cdp_cookie(cookie)) for cookie in validated_cookies))
        stored_values = {(_get_cookie_key(cookie), cookie["value"]) for cookie in await self.find()}
        for key, cookie in {_get_cookie_key(cookie): cookie for cookie in validated_cookies}.items():
            if (key, cookie["value"]) not in stored_values and not 0 <= cookie["expires"] <= time.time():
                name, domain = (quote_text(truncate(cookie[field], 100)) for field in ("name", "domain"))
                raise InvalidInput(f"The browser refused the cookie {name} for {domain}. {_explain_rejection(cookie)}")

    async def delete(self, name: str, *, domain: str | None = None, path: str | None = None) -> int:
        """Delete the cookies with `name`, on exactly `domain` and `path` if given. Returns the deleted count."""
        matching_cookies = [
            cookie
            for cookie in await self.find(name=name)
            if (not domain or _normalize_domain(domain) == _normalize_domain(cookie["domain"]))
            and path in (None, cookie["path"])
        ]
        await asyncio.gather(*(self._expire_cookie(_to_cdp_cookie(cookie)) for cookie in matching_cookies))
        return len(matching_cookies)

    async def clear(self) -> None:
        await self._root.send("Storage.clearCookies", self._context_params)

    async def create_backup(self) -> list[Json]:
        """In CDP's format, which unlike Playwright's keeps an unspecified SameSite, the priority and the source."""
        return [
            {key: cookie[key] for key in _BACKUP_FIELDS if key in cookie} for cookie in await self._get_cdp_cookies()
        ]

    async def restore_backup(self, backup: Sequence[Json]) -> None:
        """Cookies that have not changed since `create_backup` are not touched."""
        current = await self.create_backup()
        await asyncio.gather(*(self._expire_cookie(cookie) for cookie in current if cookie not in backup))
        await asyncio.gather(*(self._set_cookie(cookie) for cookie in backup if cookie not in current))

    async def _get_cdp_cookies(self) -> list[Json]:
        cookies = (await self._root.send("Storage.getCookies", self._context_params))["cookies"]
        return [cookie for cookie in cookies if not cookie.get("partitionKeyOpaque")]

    async def _try_set_cookie(self, cookie: Json) -> None:
        with suppress(ProtocolError):
            await self._set_cookie(cookie)

    async def _expire_cookie(self, cookie: Json) -> None:
        await self._set_cookie(cookie | {"expires": 1})

    async def _set_cookie(self, cookie: Json) -> None:
        await self._root.send("Storage.setCookies", {"cookies": [cookie], **self._context_params})


def _from_cdp_cookie(cdp_cookie: Json) -> Json:
    cookie = {field: cdp_cookie[field] for field in _COMMON_FIELDS} | {"sameSite": cdp_cookie.get("sameSite", "Lax")}
    if key := cdp_cookie.get("partitionKey"):
        cookie |= {"partitionKey": key["topLevelSite"], _HAS_CROSS_SITE_ANCESTOR: key["hasCrossSiteAncestor"]}
    return cookie


def _to_cdp_cookie(cookie: Json) -> Json:
    cdp_cookie = {field: cookie[field] for field in (*_COMMON_FIELDS, "sameSite") if field in cookie}
    if site := cookie.get("partitionKey"):
        has_cross_site_ancestor = cookie.get(_HAS_CROSS_SITE_ANCESTOR, True)
        cdp_cookie["partitionKey"] = {"topLevelSite": site, "hasCrossSiteAncestor": has_cross_site_ancestor}
    return cdp_cookie


def _get_cookie_key(cookie: Json) -> tuple[object, ...]:
    """Identifies a cookie, although Chromium drops the dot before an IP address and shortens a partition key."""
    return cookie["name"], _normalize_domain(cookie["domain"]), cookie["path"], bool(cookie.get("partitionKey"))


def _normalize_domain(domain: str) -> str:
    return domain.lstrip(".").lower()


def _explain_rejection(cookie: Json) -> str:
    if not cookie["secure"] and (cookie.get("sameSite") == "None" or cookie["name"].startswith("__")):
        return "One with sameSite None, or a name such as __Secure- or __Host-, must be secure."
    return (
        "The domain must be a host name and the path start with /. The name and value take at most 4096 bytes, "
        "with no semicolon, control character or outer space."
    )
