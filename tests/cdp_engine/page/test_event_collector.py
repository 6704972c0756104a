async def test_failed_request_is_reported_and_keeps_its_redirects_and_bodies(tab, load_html):
    await load_html("""<button onclick="fetch('/save?redirect=/done%3Fstatus=500%26body=Oops',
        { method: 'POST', body: 'a=1' }).then(r => r.text())">Go</button>""")
    await tab.click("button")
    assert any("[500]" in event for event in (await tab.report()).events)
    post, answer = [request for request in tab.requests()[0] if request.type == "Fetch"]
    assert [(request.method, request.status) for request in (post, answer)] == [("POST", 302), ("GET", 500)]
    assert (await post.body(), await answer.response_body(), await post.response_body()) == ("a=1", b"Oops", b"")
