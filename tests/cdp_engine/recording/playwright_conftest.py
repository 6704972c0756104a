"""The conftest.py of an exported test: the fixtures and the marker of pytest-playwright that such a test uses.

That plugin is not installed here, since its fixtures would shadow this suite's.
"""

import os

import pytest
from playwright.sync_api import expect, sync_playwright


def pytest_configure(config):
    config.addinivalue_line("markers", "browser_context_args")
    expect.set_options(timeout=int(os.environ.get("TIMEOUT_MS", 10_000)))


@pytest.fixture
def playwright():
    with sync_playwright() as instance:
        yield instance


@pytest.fixture
def page(playwright, request):
    browser = playwright.chromium.launch(executable_path=os.environ["CHROMIUM"])
    yield browser.new_context(**request.node.get_closest_marker("browser_context_args").kwargs).new_page()
    browser.close()
