"""The options that are sent to each session: certificates, headers and service workers."""

import shutil
import ssl
import subprocess

import pytest

from cdp_engine import Emulation, NavigationError
from tests.cdp_engine.network.helpers import (
    evaluate_value,
    get_request_headers,
    get_requested_paths,
    serve_script,
    start_service_worker,
)
from tests.support.site import Site


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_an_invalid_certificate_is_accepted_only_with_ignore_https_errors(open_tab, tab, tmp_path):
    pem = tmp_path / "self-signed.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-keyout", pem, "-out", pem]
    subprocess.run(["openssl", *request], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    site = Site()
    site._server.socket = tls.wrap_socket(site._server.socket, server_side=True, do_handshake_on_connect=False)
    with site:
        frame = site.add("Framed").replace(site.url, site.other_url.replace("http", "https"))
        url = site.add(f"Secure <iframe src={frame}></iframe>").replace("http", "https")
        ignoring_tab = await open_tab(ignore_https_errors=True)
        await ignoring_tab.navigate(url)
        assert "Framed" in await ignoring_tab.snapshot()
        with pytest.raises(NavigationError, match="ERR_CERT"):
            await tab.navigate(url)


async def test_headers_and_user_agent_reach_every_request(open_tab, site):
    tab = await open_tab(extra_http_headers={"X-Team": "blue"}, emulation=Emulation(user_agent="Probe/1"))
    site.pages["/w.js"] = serve_script("fetch('/from-worker').then(() => postMessage(0))")
    site.add("<img src=/from-frame>", "/frame")
    await tab.navigate(f"{site.url}/?redirect={site.add(f'<iframe src={site.other_url}/frame></iframe>', '/home')}")
    await evaluate_value(tab, "new Promise(done => new Worker('/w.js').onmessage = () => done())")
    await (await start_service_worker(tab, site))("/from-service-worker")
    for path in ("/home", "/from-frame", "/from-worker", "/from-service-worker"):
        headers = get_request_headers(site, path)
        assert (headers["X-Team"], headers["User-Agent"]) == ("blue", "Probe/1"), path


async def test_service_workers_can_be_blocked(open_tab, site):
    tab = await open_tab(block_service_workers=True)
    site.pages["/sw.js"] = serve_script("")
    await tab.navigate(site.add("Home"))
    await evaluate_value(tab, "navigator.serviceWorker.register('/sw.js')")
    assert await evaluate_value(tab, "navigator.serviceWorker.getRegistrations()") == []
    assert "/sw.js" not in get_requested_paths(site)


async def test_with_no_rule_nothing_is_intercepted(open_tab, browser, site, monkeypatch):
    connection, sent_methods = browser.connection.connection, []
    write = connection.write
    monkeypatch.setattr(connection, "write", lambda *command: sent_methods.append(command[1]) or write(*command))
    tab = await open_tab(allow_file_urls=False)
    await tab.navigate(site.add("<img src=/image>"))
    assert {method for method in sent_methods if method.startswith(("Fetch.", "Network."))} == {"Network.enable"}


async def test_websocket_rules_still_apply_after_going_offline_and_online(open_tab, site, second_site):
    tab = await open_tab(blocked_origins=[second_site.url])
    await tab.navigate(site.add("Home"))
    await tab.context.traffic.set_offline(True)
    await tab.context.traffic.set_offline(False)
    for server in (site, second_site):
        await evaluate_value(tab, f"new Promise(done => new WebSocket('{server.url}/socket').onclose = () => done())")
    assert "/socket" in get_requested_paths(site)
    assert get_requested_paths(second_site) == set()
