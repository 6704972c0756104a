"""A dict with a maximum size."""


class BoundedDict[Value](dict[str, Value]):
    """Evicts the least recently set entry beyond `capacity`. Iteration is from oldest to newest."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity = capacity

    def __setitem__(self, key: str, value: Value) -> None:
        self.pop(key, None)
        super().__setitem__(key, value)
        if len(self) > self._capacity:
            del self[next(iter(self))]
