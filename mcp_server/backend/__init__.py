"""Runs tool calls for clients, whatever the transport.

A front end gets a `ClientSession` from the `ClientRegistry`, calls `dispatch_call`, and passes the `Response` to
`render_response`. A tool's handler works on a `ToolContext`. Each client has a `Workspace` and a `BrowserSession`,
which leases its contexts in a browser from the `BrowserPool`.
"""
