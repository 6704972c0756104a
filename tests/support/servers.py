"""Servers seen from outside: their processes, their HTTP port, and their standard streams byte by byte."""

import json
import os
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress

import psutil
from mcp import Client

from tests.support.agent import SERVER, Agent
from tests.support.waiting import wait_until

ISOLATED = ("--headless", "--isolated")


async def wait_for_request(site, path):
    await wait_until(lambda: any(requested_path == path for _, requested_path, _ in site.requests), timeout=20)


async def show_cookies(agent, site, **arguments):
    return await agent.call_tool("navigate", url=f"{site.url}/cookies", **arguments)


async def log_in(agent, site, user):
    await agent.call_tool("navigate", url=f"{site.url}/?cookie=user={user}")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def find_browser_processes(directory):
    """The main processes of the browsers that this test's servers started in the directory."""
    processes = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            line = " ".join(process.cmdline())
            if "--remote-debugging-pipe" in line and "--type=" not in line and process.cwd() == str(directory):
                processes.append(process)
    return processes


@contextmanager
def start_server(directory, *flags, env=None, **streams):
    environment = {**os.environ, "CDP_ENGINE_CACHE": str(directory / ".cache"), **(env or {})}
    with subprocess.Popen([*SERVER, *flags], cwd=directory, env=environment, **streams) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def start_http_server(directory, *flags, env=None):
    """A server on a free port. Yields its process, with `url`."""
    with start_server(
        directory, "--headless", "--port=0", *flags, env=env, stderr=subprocess.PIPE, text=True
    ) as process:
        announcement = next(line for line in process.stderr if line.startswith("Listening on "))
        process.url = announcement.split()[-1]
        try:
            yield process
        finally:
            process.terminate()
            assert "Traceback" not in process.communicate()[1]


@asynccontextmanager
async def connect_agent(server, **options):
    async with Client(server, **options) as client:
        yield Agent(client)


def create_initialize_params(revision="2025-06-18"):
    return {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


class RawStdioClient:
    """A stdio client with no SDK, which can send malformed input."""

    def __init__(self, process, capabilities=None):
        self.process = process
        self.send("initialize", create_initialize_params() | {"capabilities": capabilities or {}}, id=0)
        self.read_result(0)
        self.send("notifications/initialized", {})

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, method, params, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
        self.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")

    def start_call(self, tool, **arguments):
        self.send("tools/call", {"name": f"browser_{tool}", "arguments": arguments}, id=tool)

    def read_result(self, request_id):
        """Every line up to it must be JSON in UTF-8."""
        messages = (json.loads(line.decode()) for line in self.process.stdout)
        return next(message for message in messages if message.get("id") == request_id)["result"]

    def call_tool(self, tool, **arguments):
        self.start_call(tool, **arguments)
        return self.read_result(tool)["content"][0]["text"]


@contextmanager
def start_raw_client(directory, *flags, env=None):
    with start_server(directory, *flags, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield RawStdioClient(process)
