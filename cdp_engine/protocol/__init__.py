"""A CDP client: one connection, flat sessions, and a timeout on every command."""

from .connection import Connection, Json, Session, Transport

__all__ = ["Connection", "Json", "Session", "Transport"]
