"""Routes and offline mode, which apply to the whole context of a tab."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from ..network.routes import AbortReason, ResourceType, Route
from .action import ActionContext, Category, ReplayableAction
from .code_writer import Code, CodeWriter
from .fields import ConcealedText, FilePath, Url


@dataclass(frozen=True, kw_only=True)
class AddRoute(ReplayableAction, action_name="route"):
    """Mock or abort the requests whose URL matches the glob `url`."""

    category = Category.NETWORK

    url: Url
    resource_type: ResourceType | None = None
    abort: AbortReason | None = None
    status: int | None = None
    body: str | None = None
    body_file: FilePath | None = None
    content_type: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    allow_origin: str | None = None

    @classmethod
    def from_route(cls, route: Route) -> Self:
        """For a route that mocks with text or a file, or aborts."""
        assert not isinstance(route.body, bytes)
        return cls(
            url=route.pattern,
            resource_type=route.resource_type,
            abort=route.abort,
            status=route.status,
            body=route.body,
            body_file=str(route.body_file) if route.body_file else None,
            content_type=route.content_type,
            headers=dict(route.headers),
            allow_origin=route.allow_origin,
        )

    async def run(self, context: ActionContext) -> None:
        route = Route(
            self.url,
            resource_type=self.resource_type,
            abort=self.abort,
            status=self.status,
            body=self.body,
            body_file=Path(self.body_file) if self.body_file else None,
            content_type=self.content_type,
            headers=self.headers,
            allow_origin=self.allow_origin,
        )
        await context.page.context_state.network.add_route(route)
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        handler: str = writer.format_call("route", "abort", self.abort) if self.abort else self._format_fulfill(writer)
        if self.resource_type:
            actual = writer.format_getter(writer.format_getter("route", "request"), "resourceType")
            expected = writer.format_value("ping" if self.resource_type == "beacon" else self.resource_type)
            fallback = writer.format_call("route", "fallback")
            if writer.is_python:
                handler = f"{handler} if {actual} == {expected} else {fallback}"
            else:
                handler = f"{actual} === {expected} ? {handler} : {fallback}"
        writer.add_call(writer.context, "route", self.url, writer.format_lambda("route", handler))

    def _format_fulfill(self, writer: CodeWriter) -> Code:
        """With the headers that our mocks add and Playwright's do not."""
        headers = {name.lower(): value for name, value in self.headers.items()}
        if origin := self.allow_origin:
            headers = {"access-control-allow-origin": origin, "access-control-allow-credentials": "true"} | headers
        content_type = self.content_type or headers.pop("content-type", None)
        is_plain = content_type and not isinstance(content_type, ConcealedText) and "charset" not in content_type
        if is_plain and not (self.body or "").isascii():
            content_type = f"{content_type}; charset=utf-8"
        options = {"status": self.status, "contentType": content_type, "headers": headers or None}
        return writer.format_call("route", "fulfill", **options, body=self.body, path=self.body_file)


@dataclass(frozen=True, kw_only=True)
class RemoveRoute(ReplayableAction, action_name="unroute"):
    """Remove the routes whose glob is `url`."""

    category = Category.NETWORK

    url: Url

    async def run(self, context: ActionContext) -> None:
        await context.page.context_state.network.remove_routes(self.url)
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.context, "unroute", self.url)


class GoOffline(ReplayableAction, action_name="go_offline"):
    """Take the context offline."""

    category = Category.NETWORK
    is_offline: ClassVar[bool] = True

    async def run(self, context: ActionContext) -> None:
        await context.page.context_state.network.set_offline(self.is_offline)
        context.record(self)

    def to_playwright(self, writer: CodeWriter) -> None:
        writer.add_call(writer.context, "setOffline", self.is_offline)


class GoOnline(GoOffline, action_name="go_online"):
    """Take the context back online."""

    is_offline = False
