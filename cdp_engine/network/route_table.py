"""The routes of one context."""

from ..errors import InvalidInput
from .origin_policy import OriginPolicy
from .routes import Route

MAX_ROUTE_COUNT = 200


class RouteTable:
    def __init__(self, origin_policy: OriginPolicy) -> None:
        self.routes: list[Route] = []
        """Oldest first."""
        self._origin_policy = origin_policy

    def add_route(self, route: Route) -> None:
        if len(self.routes) >= MAX_ROUTE_COUNT:
            raise InvalidInput(f"There are {MAX_ROUTE_COUNT} routes, which is the limit. Remove some first.")
        if route.upstream and (reason := self._origin_policy.get_block_reason(route.upstream)):
            raise InvalidInput(f"The upstream may not be reached: {reason}.")
        self.routes.append(route)

    def remove_routes(self, pattern: str | None) -> int:
        """Remove the routes whose pattern equals `pattern`, or all if it is None. Returns the removed count."""
        initial_count = len(self.routes)
        self.routes[:] = [route for route in self.routes if pattern not in (None, route.pattern)]
        return initial_count - len(self.routes)

    def find_routes(self, url: str) -> list[Route]:
        """The routes that match `url`, in order of precedence: newest first."""
        return [route for route in reversed(self.routes) if route.matches(url)]

    def replaces_server(self, url: str) -> bool:
        """Whether a route keeps the request for `url` from reaching the server that `url` names."""
        return any(route.replaces_server and route.matches(url) for route in self.routes)
