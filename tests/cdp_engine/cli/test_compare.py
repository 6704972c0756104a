import json
import sys

import pytest
from click.testing import CliRunner

from cdp_engine.cli import main


def run_compare(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)])


@pytest.fixture
def page(tmp_path):
    """Of its two operable elements, the sides agree on one."""
    path = tmp_path / "a page.html"
    path.write_text("<button>Sail</button><div contenteditable>Draft</div>")
    return path


def test_table_and_report(page, tmp_path):
    result = run_compare(page, "--fail-under", 50, "--html", tmp_path / "report.html")
    assert result.exit_code == 0, result.output
    assert result.stdout.splitlines()[1].split()[1:4] == ["2", "100%", "50%"]
    assert "Refs kept after a move: ours 2" in result.stdout
    assert "<rect" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_too_little_agreement_fails(page):
    result = run_compare(page, "--no-survival", "--fail-under", 50.1)
    assert result.exit_code == 1
    assert "agree for 50%" in result.stderr


def test_an_empty_page_fails_the_agreement_threshold(page):
    page.write_text("")
    assert "nothing operable" in run_compare(page, "--no-survival", "--fail-under", 1).stderr


def test_a_page_that_fails_does_not_stop_the_others(page, site, tmp_path):
    result = run_compare(tmp_path / "absent.html", f"{site.url}/?status=404&body=Gone", page, "--json", "--no-survival")
    output = json.loads(result.stdout)
    assert result.exit_code == 1
    assert ["no file" in output["failures"][0]["error"], "404" in output["failures"][1]["error"]] == [True, True]
    assert output["pages"][0]["differences"][0]["differs"] == ["role", "value"]


def test_a_missing_report_directory_is_rejected_before_the_launch(page, tmp_path):
    assert "does not exist" in run_compare(page, "--html", tmp_path / "absent" / "report.html").stderr


def test_a_missing_playwright_is_reported_with_the_install_command(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    result = run_compare(page)
    assert result.exit_code == 1
    assert "cdp-engine[compare]" in result.stderr
