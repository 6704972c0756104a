"""MCP over stdio and HTTP. `server` handles the requests of both."""
