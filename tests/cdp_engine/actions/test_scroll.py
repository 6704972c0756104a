"""`Tab.scroll` on the page and on scroll containers."""

ROWS = "".join(f"<p style='height:100px;margin:0'>Row {number}</p>" for number in range(60))


async def test_scroll_reports_new_content_and_the_boundary(tab, load_html):
    await load_html(ROWS)
    await tab.scroll("down", amount=3000)
    view = (await tab.report()).text
    assert "Row 32" in view and "Row 5\n" not in view
    await tab.scroll("up", amount=9000)
    assert "No further up" in (await tab.scroll("up")).notes[0]


async def test_scroll_targets_the_main_container_and_waits_for_lazy_content(tab, load_html):
    await load_html(f"""
        <body style="margin:0;overflow:hidden"><main style="height:100vh;overflow:auto">{ROWS}<hr id=end>
        </main><script>new IntersectionObserver(([seen]) => seen.isIntersecting && fetch('/?delay=100&body=Older')
        .then(r => r.text()).then(text => end.before(text))).observe(end)</script>""")
    await tab.scroll("down", amount=9000)
    assert "Older" in (await tab.report()).text
