"""From steps to Playwright code, session files, their replay, and traces."""
