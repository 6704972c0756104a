"""The settings in use."""

import json

from ..backend.arguments import Args
from ..backend.response import Response
from ..backend.tool import Effect, tool
from ..backend.tool_context import ToolContext
from ..config.public_config import get_public_config


@tool(Effect.READ_ONLY, "config")
async def browser_get_config(context: ToolContext, _args: Args, response: Response) -> None:
    """The settings from flags, variables and the config file, without secrets. Times are in milliseconds."""
    config = get_public_config(context.settings) | {"outputDir": context.workspace.output_dir}
    response.add_result(context.redact(json.dumps(config, indent=1, default=str, ensure_ascii=False)))
