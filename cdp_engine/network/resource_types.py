"""Distinguishes fetch(), XMLHttpRequest and EventSource requests, all of which the Fetch domain reports as XHR."""

from ..protocol import Json
from ..utils.bounded_dict import BoundedDict
from ..utils.condition import Condition

_MAX_REQUEST_COUNT = 1000
_EVENT_TIMEOUT = 1.0


class ResourceTypeTracker:
    """Network.requestWillBeSent has the exact type, but may follow Fetch.requestPaused, and in another session."""

    def __init__(self) -> None:
        self._types_by_request_id: BoundedDict[str] = BoundedDict(_MAX_REQUEST_COUNT)
        self._condition = Condition()

    def add_request(self, event: Json) -> None:
        """`event` is a Network.requestWillBeSent."""
        self._types_by_request_id[event["requestId"]] = event.get("type", "Other")
        self._condition.notify_all()

    async def wait_for_type(self, event: Json) -> str:
        """`event` is a Fetch.requestPaused. The result is "Fetch" if the exact type does not arrive in time."""
        request_id = event.get("networkId", "")
        if request_id:
            await self._condition.wait_for(lambda: request_id in self._types_by_request_id, _EVENT_TIMEOUT)
        return self._types_by_request_id.get(request_id, "Fetch")
