"""The server's settings: playwright-mcp's flags, variables and config file, read into one model."""

from .context_options import create_context_options, load_storage_state, validate_context_settings
from .loader import load_settings
from .model import Settings

__all__ = ["Settings", "create_context_options", "load_settings", "load_storage_state", "validate_context_settings"]
