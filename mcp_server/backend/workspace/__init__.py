"""A client's files: which paths it may use, and what the output directory keeps."""

from .workspace import KindCheck, Workspace

__all__ = ["KindCheck", "Workspace"]
