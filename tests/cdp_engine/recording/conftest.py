import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path

import anyio
import pytest

from cdp_engine import BrowserOptions
from cdp_engine.launcher.executables import choose_browser
from cdp_engine.launcher.host import Host
from tests.support import PROJECT_ROOT

TESTS_DIRECTORY = Path(__file__).parent
EXAMPLE_DIRECTORY = PROJECT_ROOT / "examples/dashboard"


@pytest.fixture(scope="session")
def chromium():
    return str(choose_browser(BrowserOptions(), Host.current(), headless=True).path)


class SilentHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def dashboard_url(tmp_path):
    """The URL of a copy of the example, which is in `tmp_path`."""
    shutil.copytree(EXAMPLE_DIRECTORY, tmp_path, dirs_exist_ok=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SilentHandler, directory=tmp_path / "app")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def node_modules(tmp_path_factory):
    """Install the @playwright/test release that matches Playwright for Python. None if npm fails, except in CI."""
    directory, npm = tmp_path_factory.mktemp("node"), shutil.which("npm")
    if not npm:
        assert not os.environ.get("CI"), "CI needs npm, to run the exported TypeScript tests."
        return None
    package = f"@playwright/test@{version('playwright').rpartition('.')[0]}"
    command = [npm, "install", "--prefix", directory, "--ignore-scripts", "--no-audit", package]
    result = subprocess.run(command, capture_output=True, text=True, timeout=100)
    if result.returncode:
        assert not os.environ.get("CI"), f"npm could not install {package}:\n{result.stderr}"
        return None
    return directory / "node_modules"


class CommandRunner:
    """Runs exported tests in a directory. Each run returns its exit code and output."""

    def __init__(self, directory, chromium):
        self.directory, self.env = directory, {"CHROMIUM": chromium, "NO_COLOR": "1"}

    async def run(self, *command, **env):
        process = await anyio.run_process(
            command, cwd=self.directory, env=os.environ | self.env | env, check=False, stderr=subprocess.STDOUT
        )
        return process.returncode, process.stdout.decode()

    async def replay(self, *arguments, **env):
        return await self.run(
            sys.executable, "-c", "from cdp_engine.cli import main; main()", "replay", *arguments, **env
        )


class ExportedTest(CommandRunner):
    """One test in its three formats: session file, Python and TypeScript."""

    filenames = ("flow.json", "test_flow.py", "flow.spec.ts")

    async def export(self, agent, title):
        """Export each format, and return the concatenated file contents."""
        for name in self.filenames:
            await agent.call_tool("export_test", filename=name, name=title)
        return "".join((self.directory / name).read_text(encoding="utf-8") for name in self.filenames)

    async def assert_passes(self, name, **env):
        exit_code, output = await self._run_file(name, 10, env)
        assert exit_code == 0, output

    async def assert_fails(self, name, expected_output="", **env):
        exit_code, output = await self._run_file(name, 1.5, env)
        assert exit_code == 1 and expected_output in output, output

    async def _run_file(self, name, timeout, env):
        if name.endswith(".json"):
            return await self.replay(name, f"--timeout={timeout}", "--no-trace", **env)
        env = env | {"TIMEOUT_MS": str(int(1000 * timeout)), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        if name.endswith(".py"):
            return await self.run(sys.executable, "-m", "pytest", "-q", "--tb=short", name, **env)
        if not (self.directory / "node_modules").exists():
            pytest.skip("This test requires Node and @playwright/test.")
        return await self.run("node", "node_modules/@playwright/test/cli.js", "test", name, **env)


@pytest.fixture
def command_runner(tmp_path, chromium):
    return CommandRunner(tmp_path, chromium)


@pytest.fixture
def exported_test(tmp_path, chromium, node_modules):
    shutil.copy(TESTS_DIRECTORY / "playwright_conftest.py", tmp_path / "conftest.py")
    shutil.copy(TESTS_DIRECTORY / "playwright.config.mjs", tmp_path)
    if node_modules:
        (tmp_path / "node_modules").symlink_to(node_modules)
    return ExportedTest(tmp_path, chromium)
