"""The state of one download."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..utils.file_names import create_unique_file as create_unique_file
from ..utils.file_names import ignore_default_directory as ignore_default_directory
from ..utils.file_names import sanitize_file_name as sanitize_file_name


@dataclass(eq=False)
class Download:
    url: str
    suggested_name: str
    state: Literal["running", "saved", "failed", "elsewhere"] = "running"
    """"elsewhere" means completed, but stored by a browser that the engine did not launch."""
    path: Path | None = None
    failure: str = ""
