import ntpath
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

from cdp_engine.utils.file_names import create_unique_file, sanitize_file_name

PIECES = ["..", ".", "/", "\\", " ", "C:", "con", "NUL", "\0", "\n", "\u202e", "\ud83d", ".txt", "é" * 74, "a" * 149]
NAMES = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)


@given(NAMES)
def test_sanitized_name_is_one_component_that_is_valid_on_every_platform(suggested):
    name = sanitize_file_name(suggested)
    assert PureWindowsPath(name).parts == (name,) and not ntpath.isreserved(name)
    assert name.isprintable() and name == name.strip(" .") and not set(name) & set('<>:"|?*/')
    assert 0 < len(name.encode()) <= 200


@given(NAMES)
def test_created_files_have_distinct_paths(suggested):
    with TemporaryDirectory() as directory:
        paths = [create_unique_file(Path(directory), sanitize_file_name(suggested)) for _ in range(3)]
        assert sorted(paths) == sorted(Path(directory).iterdir())


def test_number_is_inserted_before_a_compound_extension(tmp_path):
    assert [create_unique_file(tmp_path, "a.tar.gz").name for _ in range(2)] == ["a.tar.gz", "a-2.tar.gz"]
