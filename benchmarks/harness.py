"""What the benchmarks share: the site, the browser, the servers under test and the output format."""

import os
import shlex
import shutil
import statistics
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from benchmarks.pages import BenchmarkPages
from tests.support.agent import SERVER, start_agent
from tests.support.site import Site

CDP_ENGINE, PLAYWRIGHT = "cdp-engine", "playwright-mcp"


def _write_launcher(directory, program):
    """A script that starts Debian's `program` with only loopback resolvable."""
    path = directory / program
    switches = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] + ["--no-sandbox"] * (os.geteuid() == 0)
    path.write_text(f'#!/bin/sh\nexec {shlex.join([shutil.which(program), *switches])} "$@"\n')
    path.chmod(0o755)
    return path


class Harness:
    """Every server gets the same full Chromium, which resolves only loopback names."""

    def __init__(self, directory, peers):
        self.directory, self.peers, self.site = directory, peers and peers.absolute(), Site()
        self.site.pages = BenchmarkPages()
        self.chromium = _write_launcher(directory, "chromium")
        flags = ["--headless", "--isolated", "--executable-path", str(self.chromium)]
        modules = (peers or directory).absolute() / "node_modules"
        playwright = [str(modules / ".bin/playwright-mcp"), *flags]
        telemetry_flags = ["--no-usage-statistics", "--no-performance-crux"]
        commands = {
            CDP_ENGINE: [*SERVER, *flags],
            PLAYWRIGHT: playwright,
            f"{PLAYWRIGHT}, no settling": [*playwright, "--timeout-settle", "0"],
            "agent-browser": [str(modules / "@agent-browser/cli-linux-x64-gnu/bin/agent-browser"), "mcp"],
            "chrome-devtools-mcp": [str(modules / ".bin/chrome-devtools-mcp"), *flags, *telemetry_flags],
        }
        self.commands = {name: command for name, command in commands.items() if Path(command[0]).exists()}
        self.headless_shell = _write_launcher(directory, "chromium-headless-shell")
        self.engine_commands = {
            f"{CDP_ENGINE}, its own choice of browser": [*SERVER, "--headless", "--isolated"],
            f"{CDP_ENGINE}, full Chromium": commands[CDP_ENGINE],
        }

    def __enter__(self):
        self.site.__enter__()
        return self

    def __exit__(self, *_):
        self.site.__exit__()

    def create_workspace(self):
        return Path(tempfile.mkdtemp(dir=self.directory))

    @asynccontextmanager
    async def start_server(self, name, *flags, command=None):
        directory = self.create_workspace()
        env = {
            "AGENT_BROWSER_EXECUTABLE_PATH": str(self.chromium),
            "AGENT_BROWSER_SESSION": directory.name,
            "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1",
        }
        before = set(psutil.Process().children())
        async with start_agent(
            directory, *flags, env=env, command=command or self.commands[name], mode="legacy"
        ) as agent:
            agent.directory, (agent.process,) = directory, set(psutil.Process().children()) - before
            yield agent


async def measure_median_seconds(operation, rounds, before=None):
    samples = []
    for _ in range(rounds):
        if before:
            await before()
        start = time.perf_counter()
        await operation()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def get_median_cost(agents):
    """Calls, characters of replies and seconds in tools, over runs of one task."""
    costs = [(len(agent.replies), sum(map(len, agent.replies)), agent.seconds) for agent in agents]
    return tuple(map(statistics.median, zip(*costs, strict=True)))


def get_memory_mb(*processes):
    """Proportional set size, so that memory shared between processes counts once."""
    return sum(process.memory_full_info().pss for process in processes if process.status() != "zombie") / 1e6


def format_ms(seconds):
    return f"{seconds * 1000:.0f}"


def print_table(headings, rows):
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
