"""A script as a whole test file, for @playwright/test or pytest-playwright."""

import re
from collections.abc import Iterator

from ..actions.code_writer import CodeWriter
from ..actions.emulate import MEDIA_FEATURE_OPTIONS, to_viewport_size
from ..locators.source_code import Language, format_call
from .codegen import TestBodyWriter
from .script import Script, Setup
from .session_file import FORMAT

_HEADER = "Recorded with cdp-engine. Remove this line to keep a new export from replacing the file."
_EXPORT_START = re.compile(rf'(#|//) {re.escape(_HEADER)}|\s*{{\s*"format"\s*:\s*"{FORMAT}"')


def export_test(script: Script, language: Language) -> str:
    """The text of a test file. Raise InvalidInput if Playwright cannot perform a step."""
    writer = CodeWriter(language)
    body = [writer.format_comment(script.caveat)] if script.caveat else []
    body += TestBodyWriter(writer, script.steps, _get_context_options(script.setup)).write()
    lines = (_write_pytest_file if writer.is_python else _write_typescript_file)(writer, script, body)
    return "\n".join([writer.format_comment(_HEADER), *lines, ""])


def is_exported_test(content: bytes) -> bool:
    """Whether a file is an exported test or a session file, which a new export may replace."""
    return bool(_EXPORT_START.match(content.decode("utf-8-sig", "replace")))


def _get_context_options(setup: Setup) -> dict[str, object]:
    emulation = setup.emulation
    options = {
        "viewport": emulation.viewport and to_viewport_size(emulation.viewport),
        "deviceScaleFactor": emulation.device_scale_factor,
        "isMobile": emulation.is_mobile,
        "hasTouch": emulation.has_touch,
        "userAgent": emulation.user_agent,
        "locale": emulation.locale,
        "timezoneId": emulation.timezone_id,
        "geolocation": emulation.geolocation,
        "permissions": setup.permissions,
        "ignoreHTTPSErrors": setup.ignore_https_errors,
        "serviceWorkers": setup.block_service_workers and "block",
        MEDIA_FEATURE_OPTIONS["prefers-color-scheme"]: emulation.media_features.get("prefers-color-scheme"),
        "storageState": setup.storage_state,
    }
    return {name: value for name, value in options.items() if value}


def _write_typescript_file(writer: CodeWriter, script: Script, body: list[str]) -> Iterator[str]:
    setup, options, format_value = script.setup, _get_context_options(script.setup), writer.format_value
    yield from ("import { test, expect } from '@playwright/test';", "")
    if setup.base_url:
        yield from (f"const BASE_URL = process.env.BASE_URL ?? {format_value(setup.base_url)};", "")
    if setup.test_id_attribute != Setup.test_id_attribute:
        options["testIdAttribute"] = setup.test_id_attribute
    if options:
        yield from (f"{writer.format_call('test', 'use', options)};", "")
    yield f"test({format_value(script.name)}, async ({{ page }}) => {{"
    for name in script.secret_names:
        yield f"  expect(!!process.env[{format_value(name)}], {format_value(f'{name} must be set')}).toBe(true);"
    yield from (f"  {line}" for line in body)
    yield "});"


def _write_pytest_file(writer: CodeWriter, script: Script, body: list[str]) -> Iterator[str]:
    setup, fixtures = script.setup, ["page: Page"]
    if setup.test_id_attribute != Setup.test_id_attribute:
        fixtures.append("playwright")
        body = [writer.format_call("playwright.selectors", "setTestIdAttribute", setup.test_id_attribute), *body]
    options = {name: writer.format_value(value) for name, value in _get_context_options(setup).items()}
    if modules := sorted((writer.used_names | ({"os"} if setup.base_url else set())) - {"expect"}):
        yield from (*(f"import {module}" for module in modules), "")
    yield from ["import pytest"] * bool(options)
    yield "from playwright.sync_api import Page" + ", expect" * ("expect" in writer.used_names)
    if setup.base_url:
        yield from ("", f'BASE_URL = os.environ.get("BASE_URL", {writer.format_value(setup.base_url)})')
    yield from ("", "")
    if options:
        yield f"@pytest.mark.{format_call('browserContextArgs', [], options, 'python')}"
    name = "_".join(re.findall("[a-z0-9]+", script.name.lower())).removeprefix("test_") or "session"
    yield f"def test_{name}({', '.join(fixtures)}) -> None:"
    yield from (f"    {line}" for line in body)
