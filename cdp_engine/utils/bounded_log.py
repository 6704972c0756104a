"""An append-only log with a maximum size."""

from collections import deque


class BoundedLog[Entry]:
    """Keeps the newest `capacity` entries. Entries are numbered from 1, and a number is never reused."""

    def __init__(self, capacity: int) -> None:
        self.count = 0
        self._entries: deque[Entry] = deque(maxlen=capacity)

    def add(self, entry: Entry) -> None:
        self.count += 1
        self._entries.append(entry)

    def get_after(self, number: int) -> list[Entry]:
        """The retained entries that are numbered above `number`."""
        return list(self._entries)[max(0, len(self._entries) - (self.count - number)) :] if number < self.count else []

    def count_dropped_after(self, number: int) -> int:
        return max(0, self.count - len(self._entries) - number)
