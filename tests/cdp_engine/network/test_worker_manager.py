from cdp_engine import Browser, BrowserOptions, ContextOptions, Route
from tests.cdp_engine.network.helpers import evaluate_value, get_requested_paths, serve_script, start_service_worker


async def test_running_workers_get_routes_and_go_offline(network, tab, site):
    site.pages["/data"] = "real"
    site.pages["/w.js"] = serve_script(
        "onmessage = e => fetch(e.data).then(r => r.text(), () => 'failed').then(postMessage)"
    )
    await evaluate_value(tab, "void (worker = new Worker('/w.js'))")
    fetch_in_service_worker = await start_service_worker(tab, site)

    async def fetch_in_both_workers():
        fetch_in_dedicated_worker = (
            "new Promise(done => { worker.onmessage = e => done(e.data); worker.postMessage('/data') })"
        )
        return {await evaluate_value(tab, fetch_in_dedicated_worker), await fetch_in_service_worker("/data")}

    assert await fetch_in_both_workers() == {"real"}
    await network.add_route(Route("**/data", body="mock"))
    assert await fetch_in_both_workers() == {"mock"}
    await network.remove_routes()
    await network.set_offline(True)
    assert await fetch_in_both_workers() == {"failed"}
    await network.set_offline(False)
    assert await fetch_in_both_workers() == {"real"}


async def test_new_rules_apply_to_a_service_worker_that_the_profile_has_installed(site, second_site, tmp_path):
    for options, expected_text in (
        (ContextOptions(), "reached"),
        (ContextOptions(blocked_origins=[second_site.url]), "failed"),
    ):
        second_site.requests.clear()
        second_site.pages["/data"] = lambda _request: (200, {"Access-Control-Allow-Origin": "*"}, "reached")
        async with await Browser.open(BrowserOptions(headless=True, user_data_dir=tmp_path)) as browser:
            tab = await (await browser.profile_context(options)).new_tab()
            await tab.navigate(site.add("Home"))
            fetch_in_worker = await start_service_worker(tab, site)
            assert await fetch_in_worker(f"{second_site.url}/data") == expected_text
            await tab.context.traffic.add_route(Route("**/mock", body="mocked"))
            assert await fetch_in_worker("/mock") == "mocked"
            await tab.page.session.send("ServiceWorker.enable")
            await tab.page.session.send("ServiceWorker.stopAllWorkers")
            assert await fetch_in_worker(f"{second_site.url}/data") == expected_text
    assert get_requested_paths(second_site) == set()
