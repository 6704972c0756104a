"""Work that an action caused is awaited or reported as pending. Work that was already running is neither."""

from dataclasses import replace

import pytest

SETUP = """<p id=output></p><script>
    const block = ms => { for (const end = performance.now() + ms; performance.now() < end;); };
    const load = () => fetch('/?delay=100&body=Loaded').then(reply => reply.text()).then(text => output.append(text));
    const postMessageTask = callback => {
        const channel = new MessageChannel();
        channel.port1.onmessage = callback;
        channel.port2.postMessage(0);
    };
    const postWindowMessage = callback => { onmessage = callback; postMessage(0) };
    const renderInSlices = (post, count) => post(() => { block(5); count ? renderInSlices(post, count - 1) : load() });
</script>"""

AWAITED = {
    "slow message": "postMessageTask(() => { block(600); postMessageTask(load) })",
    "slow frame": "requestAnimationFrame(() => { block(600); requestAnimationFrame(load) })",
    "slow timer": "setTimeout(() => { block(1100); setTimeout(load, 20) })",
    "frame behind a long task": "requestAnimationFrame(() => requestAnimationFrame(load)); block(600)",
    "sliced render": "renderInSlices(postMessageTask, 130)",
    "sliced render by window messages": "renderInSlices(postWindowMessage, 130)",
    "scheduled task": "scheduler.postTask(load, { delay: 200 })",
}


@pytest.mark.parametrize("script", AWAITED.values(), ids=AWAITED)
async def test_request_after_slow_work_is_awaited(tab, load_html, script):
    await load_html(f'{SETUP}<button onclick="{script}">Go</button>')
    outcome = await tab.click("button")
    assert "Loaded" in (await tab.report(refresh=False)).text
    assert outcome.pending == []


async def test_request_after_a_slow_first_render_is_awaited(tab, site):
    await tab.navigate(site.add(f"{SETUP}<script>{AWAITED['slow message']}</script>"))
    assert "Loaded" in (await tab.report(refresh=False)).text


async def test_dynamic_import_that_outlasts_the_load_event_is_awaited(tab, site):
    module = "/?delay=700&type=text/javascript&body=document.body.append(`Imported`)"
    await tab.navigate(site.add(f"<body><script>import('{module}')</script>"))
    assert "Imported" in (await tab.report(refresh=False)).text


REPORTED = {
    "long timer": ("setTimeout(load, 20000)", "a 20000 ms timer"),
    "timer chain": ("(function tick() { setTimeout(tick, 400) })()", "a 400 ms timer"),
    "interval": ("setInterval(() => {}, 200)", "a 200 ms interval"),
    "frame loop": ("(function draw() { requestAnimationFrame(draw) })()", "an animation frame"),
    "keepalive request": ("fetch('/?delay=60000', { keepalive: true })", "request /?delay=60000"),
    "silent worker": ("new Worker('data:text/javascript,').postMessage(0)", "an answer to a message"),
    "stalled stream": ("new ReadableStream().getReader().read()", "a stream"),
    "long animation": ("this.animate({ translate: ['0', '9px'] }, 60000)", "an animation"),
}


@pytest.mark.parametrize(("script", "expected"), REPORTED.values(), ids=REPORTED)
async def test_work_past_a_limit_is_reported_without_waiting_for_it(tab, load_html, script, expected):
    await load_html(f'{SETUP}<button onclick="{script}">Go</button><input type=checkbox>')
    tab.page.timeouts = replace(tab.page.timeouts, settle=3600)  # Waiting for the work would hang the test.
    assert (await tab.click("button")).pending == [expected]
    next_outcome = await tab.click("input")
    assert (next_outcome.waited, next_outcome.pending) == ([], [])


async def test_poller_that_the_action_started_is_reported_without_waiting_for_it(tab, load_html):
    script = "(function poll() { fetch('/?delay=20').then(() => setTimeout(poll, 100)) })()"
    await load_html(f'<button onclick="{script}">Go</button>')
    tab.page.timeouts = replace(tab.page.timeouts, settle=3600)
    assert (await tab.click("button")).pending in (["request /?delay=20"], ["a 100 ms timer"])


async def test_cleared_timer_and_session_timeout_are_not_pending(tab, load_html):
    await load_html("<button onclick='clearTimeout(setTimeout(() => {}, 2000)); setTimeout(() => {}, 9e5)'>Go</button>")
    outcome = await tab.click("button")
    assert (outcome.waited, outcome.pending) == ([], [])


async def test_pending_work_over_the_listed_count_is_counted(tab, load_html):
    await load_html("<button onclick='for (let n = 0; n < 8; n++) fetch(`/?delay=60000&n=${n}`)'>Go</button>")
    tab.page.timeouts = replace(tab.page.timeouts, settle=0.2)
    assert (await tab.click("button")).pending[5:] == ["3 more"]


async def test_request_in_a_new_cross_site_frame_is_reported(tab, site, build_iframe):
    outcome = await tab.navigate(site.add(build_iframe("<script>fetch('/?delay=60000')</script>")))
    assert outcome.pending == [f"scripts in frame {site.other_url}/page0"]


async def test_navigation_limit_is_reported(tab, site):
    script = "if (location.search.length < 11) setTimeout(() => location.search += 'x', 200)"
    outcome = await tab.navigate(site.add(f"<script>{script}</script>"))
    assert "navigated 10 times" in outcome.pending[0]
