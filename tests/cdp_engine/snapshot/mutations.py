"""Random DOM mutations, for pages that define a `change()` function."""

CHANGE_COUNT = 120


async def apply_change(page):
    """Apply one mutation, and return the root of the refreshed tree."""
    reply = await page.session.send("Runtime.evaluate", {"expression": "change()", "awaitPromise": True})
    assert "exceptionDetails" not in reply, reply
    return await page.refresh_tree()
