from dataclasses import replace

import pytest

from cdp_engine import NavigationError, Timeouts


async def test_chain_of_slow_navigations_shares_one_deadline(tab, site):
    """Each navigation is within `navigation`, and the chain is not within `navigation + 2 * settle`."""
    tab.page.timeouts = replace(tab.page.timeouts, navigation=2, settle=0.5)
    url = site.add("<script>location.search += 'x'</script>") + "?delay=1200&hop="
    with pytest.raises(NavigationError, match="loading was stopped"):
        await tab.navigate(url)
    assert sum("hop=" in path for _, path, _ in site.requests) <= 3
    await tab.navigate(site.url + "/?delay=700&body=Next")
    assert "Next" in await tab.snapshot()


def test_default_navigation_deadline_precedes_a_client_timeout_of_60_seconds():
    timeouts = Timeouts()
    assert timeouts.navigation + 2 * timeouts.settle <= 50
