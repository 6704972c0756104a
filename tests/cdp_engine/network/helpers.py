"""Makes requests from a tab, and inspects the requests that a `Site` has received."""

import base64

from tests.support.waiting import wait_until

CREDENTIALS = {"username": "ann", "password": "tulip-harbour"}
HTML_HEADERS = {"Content-Type": "text/html"}


def get_requested_paths(site):
    return {path for _, path, _ in site.requests}


def get_request_headers(site, path):
    """Of the last request for `path`."""
    return [headers for _, requested_path, headers in site.requests if requested_path == path][-1]


async def wait_for_requests(site, *paths):
    await wait_until(lambda: get_requested_paths(site) >= set(paths), 20)


def serve_script(source):
    return lambda _request: (200, {"Content-Type": "text/javascript"}, source)


def encode_basic(username, password):
    return "Basic " + base64.b64encode(f"{username}:{password}".encode()).decode()


def require_login(request):
    if request.headers["Authorization"] == encode_basic(**CREDENTIALS):
        return 200, HTML_HEADERS, "Members only"
    return 401, HTML_HEADERS | {"WWW-Authenticate": 'Basic realm="site"'}, "Unauthorized"


async def evaluate_value(tab, source):
    return (await tab.evaluate(source)).value


async def fetch_text(tab, url, options="{}"):
    """The status and the text of the response, or "failed"."""
    source = f"fetch('{url}', {options}).then(async r => `${{r.status}} ${{await r.text()}}`, () => 'failed')"
    return await evaluate_value(tab, source)


async def start_service_worker(tab, site):
    """Returns a function that fetches a URL in the worker, and returns the response text or "failed"."""
    site.pages["/sw.js"] = serve_script(
        "onmessage = e => fetch(e.data).then(r => r.text(), () => 'failed').then(text => e.source.postMessage(text))"
    )
    await tab.evaluate(
        "navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready).then(() => 0)"
    )

    async def fetch_in_worker(url):
        return await evaluate_value(
            tab,
            f"""new Promise(async resolve => {{
              navigator.serviceWorker.onmessage = e => resolve(e.data);
              (await navigator.serviceWorker.ready).active.postMessage('{url}') }})""",
        )

    return fetch_in_worker
