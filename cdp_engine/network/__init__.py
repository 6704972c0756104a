"""A context's network policy (origin rules, routes, headers, credentials and offline state), and the request log."""
