"""Serves many clients over streamable HTTP. Nothing here is imported without --port."""

from .app import serve_http

__all__ = ["serve_http"]
