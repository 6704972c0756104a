import pytest

from cdp_engine.errors import LaunchError
from cdp_engine.protocol.http import create_http_client


async def test_an_unusable_proxy_variable_is_explained(site, monkeypatch):
    monkeypatch.setenv("all_proxy", site.url.replace("http", "socks"))
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    with pytest.raises(LaunchError, match="ALL_PROXY"):
        await create_http_client("http://grid.test", timeout=None)
