import pytest

from cdp_engine.errors import InvalidInput, LaunchError
from tests.support.raw_cdp import open_connection


async def test_an_endpoint_without_a_browser_is_rejected(tmp_path):
    with pytest.raises(LaunchError, match="chrome://inspect"):
        async with open_connection(cdp_endpoint=str(tmp_path)):
            pass
    with pytest.raises(InvalidInput, match="ws:// or http://"):
        async with open_connection(cdp_endpoint="nonsense"):
            pass
