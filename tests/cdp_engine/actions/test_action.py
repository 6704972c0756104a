"""Redaction, serialization and code generation are derived from an action's class. No browser is needed."""

from dataclasses import dataclass, field, fields

import pytest

from cdp_engine import Redactor, Step, code_of
from cdp_engine.actions.action import ACTION_TYPES, ReplayableAction
from cdp_engine.actions.fields import FilePath, Keyword, Url
from cdp_engine.recording.redaction import conceal_action, get_secret_names, reveal_action
from cdp_engine.recording.reference import render_reference
from cdp_engine.recording.script import Script, Setup
from cdp_engine.recording.session_file import dump_script, load_script
from cdp_engine.recording.session_schema import get_step_keys
from tests.support import PROJECT_ROOT

SECRET = "s3cr3t-value"


@dataclass(frozen=True, kw_only=True)
class Announce(ReplayableAction):
    """An action that no other module references."""

    action_name = "announce"

    message: str
    url: Url = ""
    voice: Keyword = ""
    path: FilePath | None = None
    labels: dict[str, str] = field(default_factory=dict)

    async def run(self, context):
        context.record(self)

    def to_playwright(self, writer):
        writer.add_call(writer.page, "announce", self.message, self.labels)


def test_every_text_field_of_a_new_action_is_concealed():
    action = Announce(message=f"a {SECRET}", url="/?token=abc&sort=name", path=f"{SECRET}.txt", labels={"a": SECRET})
    concealed = conceal_action(action, Redactor({"KEY": SECRET}))
    assert SECRET not in repr(concealed) and "abc" not in concealed.url
    assert get_secret_names([Step(concealed, "t1")]) == ["KEY", "TOKEN"]
    assert reveal_action(concealed, {"KEY": SECRET, "TOKEN": "abc"}) == action


def test_a_new_action_is_saved_loaded_and_exported(tmp_path, monkeypatch):
    monkeypatch.setitem(ACTION_TYPES, "announce", Announce)
    redactor, path = Redactor({"KEY": SECRET}), tmp_path / "session.json"
    step = Step(conceal_action(Announce(message=f"a {SECRET}", voice="low"), redactor), "t1")
    path.write_text(dump_script(Script("New", Setup(), [step])))
    assert '"action": "announce", "message": ["a ", {"secret": "KEY"}], "voice": "low"}' in path.read_text()
    assert load_script(path).steps == [step]
    assert code_of(load_script(path).steps, "python", Redactor()) == ['page.announce("a " + os.environ["KEY"], {})']


@pytest.mark.parametrize("name", sorted(ACTION_TYPES))
def test_no_field_shadows_a_key_of_the_step(name):
    step_keys = {item.name for item in fields(Step)}
    assert step_keys.isdisjoint(get_step_keys(ACTION_TYPES[name]))


def test_the_session_format_reference_is_current():
    assert (PROJECT_ROOT / "docs/session-format.md").read_text(encoding="utf-8") == render_reference()
