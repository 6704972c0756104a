"""Speed, size and memory, as ratios to the peers in one run. docs/performance.md has the figures and the method."""
