"""The local or session storage of the document in a page's main frame."""

import json
from collections.abc import Mapping
from typing import Any, Literal, Protocol, Self

from ..errors import InvalidInput, PageHung
from ..protocol import Session
from ..utils.text import to_single_line, truncate
from .page import Page
from .storage_world import evaluate_json

StorageKind = Literal["localStorage", "sessionStorage"]

# By index, since an item may be named like a method of Storage.
_ITEMS_EXPRESSION = (
    "Array.from({length: store.length}, (_, index) => store.key(index)).map(key => [key, store.getItem(key)])"
)


class TabLike(Protocol):
    """A `Tab`, which this layer cannot import."""

    page: Page


class WebStorage:
    """Runs in an isolated world, so a page that replaces `localStorage` does not affect it."""

    def __init__(self, session: Session, frame_id: str, kind: StorageKind) -> None:
        self._session = session
        self._frame_id = frame_id
        self._kind = kind

    @classmethod
    async def of(cls, tab: TabLike, kind: StorageKind) -> Self:
        return await cls.for_page(tab.page, kind)

    @classmethod
    async def for_page(cls, page: Page, kind: StorageKind) -> Self:
        await page.wait_until_ready()
        await page.wait_for_navigation()
        if not await page.tree.is_responsive(page.session, page.timeouts.action):
            raise PageHung
        return cls(page.session, page.target_id, kind)

    async def items(self) -> dict[str, str]:
        return dict(sorted(await self._evaluate_expression(_ITEMS_EXPRESSION)))

    async def get(self, key: str) -> str | None:
        value: str | None = await self._evaluate_expression("store.getItem(argument)", key)
        return value

    async def update(self, items: Mapping[str, str]) -> None:
        await self._evaluate_expression(
            "argument.forEach(([key, value]) => store.setItem(key, value))", list(items.items())
        )

    async def delete(self, key: str) -> bool:
        """Return whether `key` existed."""
        return bool(
            await self._evaluate_expression("[store.getItem(argument) !== null, store.removeItem(argument)][0]", key)
        )

    async def clear(self) -> None:
        await self._evaluate_expression("store.clear()")

    async def _evaluate_expression(self, expression: str, argument: object = None) -> Any:
        source = f"((store, argument) => {expression})({self._kind}, {json.dumps(argument)})"
        value, error = await evaluate_json(self._session, self._frame_id, source)
        if error is not None:
            name = error.partition(":")[0]
            if name == "SecurityError":
                raise InvalidInput(f"This page has no {self._kind}. Open an http or https page first.")
            raise InvalidInput(f"The page's {self._kind} refused the change: {to_single_line(truncate(name, 100))}.")
        return value
