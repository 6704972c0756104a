"""Plumbing that knows nothing of browsers. It is shared with the server, and is not public API."""
