import subprocess

from mcp_server.backend.workspace import Workspace
from mcp_server.config import load_settings


def create_workspace(root, *flags):
    return Workspace(root, load_settings(flags, {}))


async def write_file(workspace, name, text="new", **options):
    return await workspace.write_file(name, text, kind="result", suffix=".txt", **options)


def list_untracked_files(root):
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout.split()
