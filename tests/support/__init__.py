"""What tests and benchmarks share: loopback sites, real apps and an MCP client."""

from pathlib import Path

PROJECT_ROOT = Path(__file__).parents[2]
