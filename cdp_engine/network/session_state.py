"""The network state that a CDP session should have, and the commands that bring the session to it."""

import asyncio
from collections.abc import Callable

from ..protocol import Json, Session
from .options import NetworkOptions

type NetworkState = dict[str, Json]
"""The parameters of each CDP command that sets a part of the state, by method."""

CONTEXT_WORKER_TYPES = ("service_worker", "shared_worker")
"""The types of the worker targets that belong to a context, and not to one page."""

_NO_THROTTLING = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
DEFAULT_STATE: NetworkState = {
    "Fetch.enable": {"patterns": [], "handleAuthRequests": False},
    "Network.setCacheDisabled": {"cacheDisabled": False},
    "Network.setExtraHTTPHeaders": {"headers": {}},
    "Network.emulateNetworkConditionsByRule": {"matchedNetworkConditions": []},
    "Network.overrideNetworkState": {"offline": False, **_NO_THROTTLING},
}
"""The state of a new session, which takes no command."""


def build_network_state(
    target_type: str, options: NetworkOptions, *, has_routes: bool, offline: bool, intercept_file_urls: bool
) -> NetworkState:
    state, policy, is_frame = dict(DEFAULT_STATE), options.origin_policy, target_type in ("page", "iframe")
    if target_type != "worker":  # A dedicated worker's requests pause in its page's session.
        handles_auth = bool(options.proxy_credentials or options.http_credentials)
        patterns = [{"urlPattern": "http*"}] if policy or has_routes or handles_auth else []
        if intercept_file_urls and is_frame:
            patterns.append({"urlPattern": "file:*"})
        state["Fetch.enable"] = {"patterns": patterns, "handleAuthRequests": handles_auth}
    state["Network.setCacheDisabled"] = {"cacheDisabled": has_routes}
    state["Network.setExtraHTTPHeaders"] = {"headers": dict(options.extra_http_headers)}

    # Fetch does not intercept WebSockets, so those to a blocked origin are emulated as offline.
    rules = [("", True)] if offline else policy.get_url_patterns(websockets=True)
    if target_type == "service_worker":  # An installed one may start before Fetch.enable has taken effect.
        rules += policy.get_url_patterns(websockets=False)
    conditions = [{"urlPattern": pattern, "offline": is_blocked, **_NO_THROTTLING} for pattern, is_blocked in rules]
    state["Network.emulateNetworkConditionsByRule"] = {"matchedNetworkConditions": conditions}

    if is_frame:
        state["Network.overrideNetworkState"] = {"offline": offline, **_NO_THROTTLING}
        if options.ignore_https_errors:
            state["Security.setIgnoreCertificateErrors"] = {"ignore": True}
        if options.bypass_service_workers:
            state["Network.setBypassServiceWorker"] = {"bypass": True}
    if target_type in CONTEXT_WORKER_TYPES and options.worker_user_agent_override:
        state["Network.setUserAgentOverride"] = options.worker_user_agent_override
    return state


class SessionStateSynchronizer:
    """Remembers the state that one session was sent, so that only the differences are sent next."""

    def __init__(self, session: Session, get_desired_state: Callable[[], NetworkState]) -> None:
        self._session = session
        self._get_desired_state = get_desired_state
        self._sent_state = DEFAULT_STATE

    def send_changes(self) -> list[asyncio.Future[Json]]:
        previous_state, self._sent_state = self._sent_state, self._get_desired_state()
        return [
            self._send_command(method, params)
            for method, params in self._sent_state.items()
            if params != previous_state.get(method)
        ]

    async def resend_state(self) -> None:
        """For a target that may have missed earlier commands. Errors are ignored."""
        self._sent_state = DEFAULT_STATE
        await asyncio.gather(*self.send_changes(), return_exceptions=True)

    def _send_command(self, method: str, params: Json) -> asyncio.Future[Json]:
        if params == DEFAULT_STATE["Fetch.enable"]:
            method, params = "Fetch.disable", {}
        return self._session.send(method, params, urgent=True)
