"""The schema of a storage state. Import it lazily, as pydantic is slow to import."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from ...utils.origins import get_origin_prefix, parse_origin

_END_OF_YEAR_9999 = 253_402_300_799


def _validate_origin(text: str) -> str:
    prefix = get_origin_prefix(text)
    origin = parse_origin(prefix)
    if not origin or not 0 < origin.port < 65536:
        raise ValueError("must be an origin such as https://example.com")
    return prefix


def _validate_expiry(seconds: float) -> float:
    if seconds != -1 and not 0 <= seconds <= _END_OF_YEAR_9999:
        raise ValueError("must be a Unix time in seconds, or -1 for a session cookie")
    return seconds


def _reject_unsupported(records: list[Any]) -> list[Any]:
    if records:
        raise ValueError("cannot be restored. Save the state without it")
    return records


type _Unsupported = Annotated[list[Any], AfterValidator(_reject_unsupported)]


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, strict=True, allow_inf_nan=False)


class Cookie(_Model):
    name: str
    value: str
    url: str | None = None
    domain: str | None = None
    path: str | None = None
    expires: Annotated[float, AfterValidator(_validate_expiry)] = -1
    http_only: bool = False
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] | None = None
    partition_key: str | None = None
    has_cross_site_ancestor: bool | None = Field(None, alias="_crHasCrossSiteAncestor")

    @model_validator(mode="after")
    def _resolve_domain_and_path(self) -> Self:
        if self.url and not self.domain:
            url = urlsplit(self.url)
            self.domain, self.path = url.hostname, self.path or url.path[: url.path.rfind("/") + 1]
            self.secure = self.secure or url.scheme == "https"
        if not self.domain:
            raise ValueError("needs a domain or a url")
        self.url, self.path = None, self.path or "/"
        return self


class _StorageItem(_Model):
    name: str
    value: str


class _Index(_Model):
    name: str
    key_path: str | None = None
    key_path_array: list[str] | None = None
    multi_entry: bool = False
    unique: bool = False

    @model_validator(mode="after")
    def _require_key_path(self) -> Self:
        if self.key_path is None and self.key_path_array is None:
            raise ValueError("needs a keyPath or a keyPathArray")
        return self


class _ObjectStore(_Model):
    name: str
    auto_increment: bool = False
    key_path: str | None = None
    key_path_array: list[str] | None = None
    records: list[dict[str, Any]]
    indexes: list[_Index]


class _Database(_Model):
    name: str
    version: int = Field(ge=1, lt=2**53)
    stores: list[_ObjectStore]


class _OriginStorage(_Model):
    origin: Annotated[str, AfterValidator(_validate_origin)]
    local_storage: list[_StorageItem]
    indexed_db: list[_Database] = Field([], alias="indexedDB", exclude=True)
    """Validated only: `checked_state` passes it on as given, since dumping limits the depth of a record."""
    opfs: _Unsupported = Field([], exclude=True)


class StorageState(_Model):
    cookies: list[Cookie] = []
    origins: list[_OriginStorage] = []
    credentials: _Unsupported = Field([], exclude=True)

    @model_validator(mode="after")
    def _require_any_field(self) -> Self:
        if not self.model_fields_set:
            raise ValueError('has neither "cookies" nor "origins"')
        return self
