"""The state that pages share. It is generic in the page type, because pages depend on it and not the reverse."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..network.network_manager import NetworkManager
from ..protocol import Json, Session
from ..snapshot.refs import RefCounter
from ..utils.condition import Condition
from ..utils.redaction import Redactor
from .context_options import ContextOptions

type SessionSetup = Callable[[Session, str], Iterable[asyncio.Future[Json]]]
"""Sends commands to a new target of the given type, which is still paused."""


class _ContextMember(Protocol):
    @property
    def context_state(self) -> object: ...


class Ledger[PageType = Any]:
    """The state that outlives a context or a browser: the ref and tab id counters, and the secrets to redact."""

    def __init__(self, redact: Redactor | None = None) -> None:
        self.redact = redact or Redactor()
        self.ref_numbers = RefCounter()
        self.tab_numbers = itertools.count(1)
        self.pages: list[PageType] = []
        """The open pages of every context that uses this ledger."""


@dataclass(kw_only=True, eq=False)
class ContextState[PageType: _ContextMember = Any]:
    """The state that the pages of one context share."""

    options: ContextOptions
    ledger: Ledger[PageType]
    user_agent: str
    shares_disk: bool
    uses_proxy: bool
    network: NetworkManager
    close_target: Callable[[str], Awaitable[None]]
    reports_tree_updates: bool
    """Whether this Chromium reports changes to the accessibility tree without delay."""
    condition: Condition = field(default_factory=Condition)
    session_setups: list[SessionSetup] = field(default_factory=list)
    is_closing: bool = False

    @property
    def pages(self) -> list[PageType]:
        return [page for page in self.ledger.pages if page.context_state is self]
