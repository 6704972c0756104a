"""The MCP server: playwright-mcp's tools, on cdp_engine. Each package imports only those below it.

transports/   MCP over stdio and HTTP
tools/        the handlers, a module for each family
backend/      runs a call for a client: its browser, its files and its response. It knows no transport
config/       flags, variables and the config file
"""
