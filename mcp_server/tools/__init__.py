"""The tools, one file for each family."""

from ..calls.tool import Tool
from . import (
    batch,
    capture,
    emulation,
    interaction,
    logs,
    navigation,
    profile,
    reading,
    routing,
    storage,
    tabs,
    testing,
    tracing,
    vision,
)

_FAMILIES = (
    navigation,
    reading,
    interaction,
    batch,
    tabs,
    capture,
    logs,
    emulation,
    profile,
    vision,
    storage,
    routing,
    testing,
    tracing,
)
TOOLS = [item for family in _FAMILIES for item in vars(family).values() if isinstance(item, Tool)]
