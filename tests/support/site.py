"""A loopback site under two host names, which Chromium treats as different sites."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Site:
    """Serves `pages`, a path to its HTML or to a function of the request that gives (status, headers, body).

    Any URL takes `?delay=MS`, `?status=CODE`, `?body=TEXT`, `?type=MEDIA`, `?redirect=URL`, `?cookie=NAME=VALUE` and
    `?download=NAME`. `/cookies` shows the request's cookies. `requests` has each request's method, path and headers.
    """

    def __init__(self):
        self.pages, self.requests = {}, []
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.other_url = f"http://localhost:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, html, path=None):
        """Serve a page, and give its URL. A page has `log`, a list for the test to read."""
        path = path or f"/page{len(self.pages)}"
        self.pages[path] = f"<!doctype html><meta charset=utf-8><script>log = []</script>{html}"
        return self.url + path

    def create_response(self, request):
        url = urlsplit(request.path)
        query = dict(parse_qsl(url.query))
        self.requests.append((request.command, request.path, request.headers))
        self._closing.wait(int(query.get("delay", 0)) / 1000)
        page = query.get("body", self.pages.get(url.path, ""))
        if callable(page):
            return page(request)
        if url.path == "/cookies":
            page = f"Cookies: {request.headers.get('Cookie', 'none')}"
        headers = {"Content-Type": query.get("type", "text/html; charset=utf-8")}
        if "redirect" in query:
            headers["Location"] = query["redirect"]
        if "cookie" in query:
            headers["Set-Cookie"] = f"{query['cookie']}; Path=/; Max-Age=3600"
        if "download" in query:
            headers["Content-Disposition"] = f'attachment; filename="{query["download"]}"'
        return int(query.get("status", 302 if "redirect" in query else 200)), headers, page


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A browser may close a connection at any time."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_request(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, headers, body = self.server.site.create_response(self)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Cache-Control": "no-store", **headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = do_OPTIONS = handle_request

    def log_message(self, *_):
        pass
