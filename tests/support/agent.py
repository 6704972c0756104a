"""The server as a subprocess, called through the SDK's own client."""

import os
import re
import sys
import time
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

SERVER = [sys.executable, "-m", "mcp_server"]


def find_ref(text, pattern):
    """The ref on the first line that matches."""
    for line in text.splitlines():
        if re.search(pattern, line) and (ref := re.search(r"\[ref=(\w+)\]", line)):
            return ref[1]
    raise AssertionError(f"No line with a ref matches {pattern!r} in:\n{text}")


class Agent:
    """Tools go by their names without `browser_`. It keeps each reply, and the time spent in tools."""

    def __init__(self, client):
        self.client, self.replies, self.seconds, self.result = client, [], 0, None

    async def try_tool(self, tool, /, **arguments):
        start = time.perf_counter()
        self.result = await self.client.call_tool(f"browser_{tool}", arguments)
        self.seconds += time.perf_counter() - start
        self.replies.append("\n".join(part.text for part in self.result.content if part.type == "text"))
        return self.replies[-1]

    async def call_tool(self, tool, /, **arguments):
        text = await self.try_tool(tool, **arguments)
        assert not self.result.is_error, text
        return text

    async def call_failing_tool(self, tool, /, **arguments):
        text = await self.try_tool(tool, **arguments)
        assert self.result.is_error, text
        return text

    def has_seen(self, pattern):
        """Whether a reply has shown it since the page was last announced."""
        return bool(re.search(pattern, "\n".join(self.replies).rpartition("### Page\n")[2]))

    def find_ref(self, pattern):
        """From the newest reply that has it."""
        return find_ref("\n".join(reversed(self.replies)), pattern)


@asynccontextmanager
async def start_agent(directory, *flags, env=None, command=SERVER, mode="auto"):
    """A server whose workspace is `directory`, with its profiles kept there too."""
    environment = {**os.environ, "CDP_ENGINE_CACHE": str(directory / ".cache"), **(env or {})}
    server = StdioServerParameters(command=command[0], args=[*command[1:], *flags], cwd=directory, env=environment)
    async with Client(server, mode=mode) as client:
        yield Agent(client)


async def wait_for_log(tab, count):
    """A message from another process may arrive after the action is over."""
    poll = f"new Promise(done => setInterval(() => log.length >= {count} && done(log), 10))"
    return (await tab.evaluate(poll)).value
