"""Serves one client on standard input and output."""

from mcp.server.stdio import stdio_server

from ..config import Settings
from .server import create_server
from .shutdown import open_client_registry


async def serve_stdio(settings: Settings) -> None:
    async with open_client_registry(settings) as clients, stdio_server() as (read_stream, write_stream):
        server = create_server(settings, clients, get_client_id=lambda _context: "stdio")
        await server.run(read_stream, write_stream, server.create_initialization_options())
