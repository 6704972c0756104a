"""The options that the documents of a page share."""

from collections.abc import Callable
from dataclasses import dataclass

from ...snapshot.builder import SnapshotFormat


@dataclass(frozen=True, slots=True, kw_only=True)
class TreeOptions:
    test_id_attribute: str
    snapshot_format: SnapshotFormat
    reports_updates: Callable[[], bool]
    """Whether Chromium reports tree changes without delay. A probe can change the result while the page is open."""
