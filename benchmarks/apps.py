"""Whole tasks on real apps, by one script for both servers. Each ref comes from an earlier reply."""

import json
import os
import random
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import asynccontextmanager, closing

from benchmarks.harness import PLAYWRIGHT, get_median_cost, print_table
from tests.support.agent import find_ref
from tests.support.waiting import wait_until

ROUNDS = 5
LOOP = 'import time\nfor i in range(3):\n    time.sleep(1)\n    print("tick", i)'


class TaskDriver:
    """A careful agent: it waits or searches only for what no reply has shown, and never reads a whole page."""

    def __init__(self, agent):
        self.agent, self._page_start = agent, 0

    async def call_tool(self, tool, **arguments):
        return await self.agent.call_tool(tool, **arguments)

    async def call_and_reset_refs(self, tool, **arguments):
        """An action that invalidates earlier refs."""
        self._page_start = len(self.agent.replies)
        await self.call_tool(tool, **arguments)

    async def wait_for_text(self, text):
        if text not in self._page_text:
            await self.call_tool("wait_for", text=text)

    async def find_text(self, pattern):
        """The text before and after the newest match."""
        if not re.search(pattern, self._page_text):
            await self.call_tool("find", regex=pattern)
        before, after = re.split(pattern, self._page_text, maxsplit=1)
        return before, after

    async def find_ref(self, pattern):
        await self.find_text(pattern)
        return find_ref(self._page_text, pattern)

    @property
    def _page_text(self):
        """The newest reply first, without the parts that only repeat the call."""
        text = "\n".join(reversed(self.agent.replies[self._page_start :]))
        return re.sub(r"(?s:```js.*?```)|.*match(es)? (found )?for .*", "", text)


async def run_jupyterlab(driver, url, directory):
    await driver.call_and_reset_refs("navigate", url=f"{url}/lab?reset")
    await driver.wait_for_text("Python 3")
    await driver.call_and_reset_refs("click", target=await driver.find_ref('(?:button|img) "Python 3'))
    await driver.wait_for_text("| Idle")
    await driver.call_tool("type", target=await driver.find_ref(r"textbox.*\[active\]"), text=LOOP)
    await driver.call_tool("press_key", key="Shift+Enter")
    await driver.wait_for_text("tick 2")
    await driver.find_text("tick 0.*tick 1.*tick 2")
    await driver.call_and_reset_refs("press_key", key="Control+s")
    await driver.call_tool("type", target=await driver.find_ref('textbox "File name'), text="loop.ipynb", submit=True)
    await driver.wait_for_text("loop.ipynb")
    saved = directory / "loop.ipynb"
    await wait_until(lambda: saved.exists() and "tick 2" in saved.read_text())
    assert "".join(json.loads(saved.read_text())["cells"][0]["source"]) == LOOP
    saved.unlink()


async def run_datasette(driver, url, directory):
    await driver.call_and_reset_refs("navigate", url=f"{url}/shop/orders")
    column = {"name": "Column", "type": "combobox", "target": await driver.find_ref("combobox"), "value": "status"}
    value = {"name": "Value", "type": "textbox", "target": await driver.find_ref("textbox"), "value": "paid"}
    apply = await driver.find_ref('button "Apply"')
    await driver.call_tool("fill_form", fields=[column, value])
    await driver.call_and_reset_refs("click", target=apply)
    await driver.call_and_reset_refs("click", target=await driver.find_ref('link "country"'))
    _, after_the_column = await driver.find_text('link "total"')
    await driver.call_tool("click", target=find_ref(after_the_column, "img"))
    await driver.call_and_reset_refs("click", target=await driver.find_ref('link "Sort descending'))
    with closing(sqlite3.connect(directory / "shop.db")) as database:
        (highest,) = database.execute("select max(total) from orders where status = 'paid'").fetchone()
    await driver.find_text(re.escape(str(highest)))
    await driver.call_and_reset_refs("click", target=await driver.find_ref('link "CSV"'))
    await driver.wait_for_text(f"paid,{highest}")


async def run_todomvc(driver, url, _directory):
    await driver.call_and_reset_refs("navigate", url=f"{url}/examples/react/")
    field = await driver.find_ref("textbox")
    for item in ("Buy milk", "Walk dog", "Pay rent"):
        await driver.call_tool("type", target=field, text=item, submit=True)
    before_the_item, _ = await driver.find_text("(?:text|generic).*: Walk dog")
    await driver.call_tool("click", target=find_ref("\n".join(reversed(before_the_item.splitlines())), "checkbox"))
    await driver.call_tool("click", target=await driver.find_ref('button "Clear completed'))
    assert "Walk dog" not in await driver.call_tool("snapshot")


def _create_orders_database(path):
    generator = random.Random(1)
    countries, states = ("Brazil", "Japan", "Kenya", "Norway", "Peru"), ("open", "paid", "void")
    rows = [
        (
            f"customer{generator.randrange(800)}",
            generator.choice(countries),
            generator.choice(states),
            generator.randrange(90_000) / 100,
        )
        for _ in range(5000)
    ]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("create table orders(id integer primary key, customer, country, status, total real)")
        database.executemany("insert into orders values(null, ?, ?, ?, ?)", rows)


def _get_app_commands(peers, directory):
    """The command that starts each task's app, without the final port argument."""
    _create_orders_database(directory / "shop.db")
    jupyter_flags = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    jupyter_flags += [
        "--LabApp.extension_manager=readonly",
        "--IdentityProvider.token=",
        "--no-browser",
        "--allow-root",
    ]
    file_server = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", f"--directory={peers}/node_modules/todomvc"]
    return {
        run_jupyterlab: [peers / "apps/bin/jupyter-lab", *jupyter_flags, "--ip=127.0.0.1", "--port"],
        run_datasette: [peers / "apps/bin/datasette", "shop.db", "--port"],
        run_todomvc: file_server,
    }


@asynccontextmanager
async def _start_app(command, directory):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    env = os.environ | dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), str(directory / ".home"))
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, str(port)], cwd=directory, env=env, **streams) as process:
        try:
            await wait_until(is_listening, 60)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


async def run_benchmark(harness):
    if not (harness.peers and (harness.peers / "apps").exists()):
        print("The apps are not installed. See docs/performance.md.")
        return
    directory, rows = harness.create_workspace(), []
    servers = harness.engine_commands | {PLAYWRIGHT: harness.commands[PLAYWRIGHT]}
    for task, command in _get_app_commands(harness.peers, directory).items():
        runs = {name: [] for name in servers}
        for name in [*runs] * ROUNDS:
            async with (
                _start_app(command, directory) as url,
                harness.start_server(name, command=servers[name]) as agent,
            ):
                await task(TaskDriver(agent), url, directory)
                runs[name].append(agent)
        for name, agents in runs.items():
            calls, characters, seconds = get_median_cost(agents)
            rows.append([task.__name__.removeprefix("run_"), name, calls, f"{characters:,}", f"{seconds:.1f}"])
    print_table(["App", "Server", "Calls", "Characters of replies", "Seconds in tools"], rows)
