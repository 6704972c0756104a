"""How much of a virtualized grid or list is rendered."""

from dataclasses import dataclass

UNKNOWN_COUNT = -1
_MAX_RANGE_COUNT = 5


@dataclass(frozen=True, slots=True)
class Extent:
    """The rendered part of one dimension of a collection."""

    unit: str  # "rows", "columns" or "items"
    rendered_count: int
    total_count: int
    indexes: tuple[int, ...] = ()
    is_rendered_count_minimum: bool = False  # Part of the collection has not been fetched.
    is_total_count_minimum: bool = False  # Unrendered tree items may have children.

    def format_state(self) -> str:
        """For example `rendered-rows=17 of 301 (1, 45-60)`."""
        return f"rendered-{self.unit}={self._format_counts()}{self._format_ranges()}"

    def format_sentence(self) -> str:
        return f"{self._format_counts()} {self.unit} are rendered{self._format_ranges()}"

    def _format_counts(self) -> str:
        total = "unknown" if self.total_count == UNKNOWN_COUNT else self.total_count
        return (
            f"{self.rendered_count}{'+' * self.is_rendered_count_minimum} of {total}{'+' * self.is_total_count_minimum}"
        )

    def _format_ranges(self) -> str:
        indexes = set(self.indexes)
        starts = sorted(index for index in indexes if index - 1 not in indexes)
        ends = sorted(index for index in indexes if index + 1 not in indexes)
        if starts in ([], [1]):
            return ""
        ranges = [str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True)]
        return f" ({', '.join(ranges[:_MAX_RANGE_COUNT])}{', …' * (len(ranges) > _MAX_RANGE_COUNT)})"
