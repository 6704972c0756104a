import pytest


@pytest.fixture
def text_file(tmp_path):
    path = tmp_path / "a nöte.txt"
    path.write_text("hello")
    return path
