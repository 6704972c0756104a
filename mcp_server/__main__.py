"""The `cdp-engine-mcp` command."""

import asyncio
import gc
import os
import sys

from cdp_engine import EngineError

from .config import load_settings, validate_context_settings

# The SDK takes half a second to import, which a mistyped flag should not wait for.
lazy from .transports.http import serve_http
lazy from .transports.stdio import serve_stdio


def main() -> None:
    gc.disable()
    try:
        settings = load_settings(sys.argv[1:], os.environ)
        validate_context_settings(settings)
        for notice in settings.notices:
            print(f"cdp-engine-mcp: {notice}", file=sys.stderr)
        serve = serve_stdio if settings.port is None else serve_http
        # Imported objects are never freed, and frequent collections would rescan a large page's tree.
        gc.freeze()
        gc.set_threshold(50_000, 10, 10)
        gc.enable()
        asyncio.run(serve(settings))
    except EngineError as error:
        sys.exit(f"cdp-engine-mcp: {error}")


if __name__ == "__main__":
    main()
