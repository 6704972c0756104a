from click.testing import CliRunner

from cdp_engine.cli import main


def test_endless_dialogs_fail_the_command(site):
    result = CliRunner().invoke(main, ["snapshot", site.add("<script>for (;;) alert('Again')</script>")])
    assert result.exit_code == 1 and "Again" in result.stderr, result.output
