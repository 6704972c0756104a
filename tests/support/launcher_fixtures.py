"""Fixtures for the tests of the launcher and of the commands that use it."""

import io
import json
import stat
import tempfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cdp_engine.launcher.host import Host


@pytest.fixture
def temporary_root(tmp_path, monkeypatch):
    """Keep profiles out of the user's cache, and return the directory that receives temporary ones."""
    # Not under tmp_path: Chromium creates a socket here, and the length of its path is limited.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        monkeypatch.setenv("CDP_ENGINE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("TMPDIR", directory)
        monkeypatch.setattr(tempfile, "tempdir", directory)
        yield Path(directory)


@pytest.fixture
def mock_server():
    """`routes` maps a path to (status, body), or to a function that returns them. `requests` records each request."""

    class Handler(BaseHTTPRequestHandler):
        def handle_request(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            server.requests.append((self.command, self.path, self.headers))
            route = server.routes.get(self.path, (404, b""))
            status, body = route() if callable(route) else route
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_DELETE = do_CONNECT = handle_request

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def linux_host(tmp_path):
    return Host("linux", "x86_64", tmp_path, {"PATH": str(tmp_path)})


@pytest.fixture
def catalogue_url(mock_server):
    """A mirror of Chrome for Testing on `mock_server`."""
    downloads = {}
    for product in ("chrome", "chrome-headless-shell", "chromedriver"):
        mock_server.routes[f"/linux64/{product}.zip"] = 200, create_archive(product)
        downloads[product] = [
            {"platform": platform, "url": f"{mock_server.url}/{platform}/{product}.zip"}
            for platform in ("linux64", "win64")
        ]
    stable = {"channel": "Stable", "version": "140.0.1.2", "revision": "1", "downloads": downloads}
    mock_server.routes["/versions.json"] = 200, json.dumps({"channels": {"Stable": stable}}).encode()
    return f"{mock_server.url}/versions.json"


def create_archive(product):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, mode, content in ((product, stat.S_IFREG, "#!/bin/sh\n"), ("Current", stat.S_IFLNK, product)):
            member = zipfile.ZipInfo(f"{product}-linux64/{name}")
            member.external_attr = (mode | 0o755) << 16
            archive.writestr(member, content)
    return buffer.getvalue()
