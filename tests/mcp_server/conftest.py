import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def short_tmp_path():
    """For a server's TMPDIR. Chromium creates a socket there, and `tmp_path` is too long for a socket's path."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        yield Path(directory)
