"""Compares the engine's snapshot with Playwright's. Only `comparer` and `playwright_snapshot` import Playwright."""
