import pytest
from click.testing import CliRunner

from cdp_engine.cli import main

pytestmark = pytest.mark.usefixtures("temporary_root")


def test_doctor_starts_the_browsers():
    result = CliRunner().invoke(main, ["doctor"], env={"DISPLAY": None, "WAYLAND_DISPLAY": None})
    assert (result.exit_code, result.output.count(": ok, ")) == (0, 2)


def test_doctor_fails_with_the_cause(tmp_path):
    result = CliRunner().invoke(main, ["doctor", "--executable-path", str(tmp_path / "absent")])
    assert result.exit_code == 1
    assert "absent is not an executable file" in result.output
