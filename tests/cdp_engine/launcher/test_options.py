import pytest

from cdp_engine.errors import InvalidInput
from cdp_engine.launcher.options import BrowserOptions


@pytest.mark.parametrize("options", [{"user_data_dir": ""}, {"executable_path": 3}, {"args": [1]}, {"args": b"--x"}])
def test_a_value_of_the_wrong_type_is_refused_by_name(options):
    with pytest.raises(InvalidInput, match=rf"{next(iter(options))}\S* must"):
        BrowserOptions(**options)


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", ".hidden", "dot.", "x" * 65, "line\n"])
def test_a_profile_name_cannot_be_a_path(name):
    with pytest.raises(InvalidInput, match="cannot name a profile"):
        BrowserOptions(profile=name)
