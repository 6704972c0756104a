"""The keyboard and mouse of a page, and the checks that input reaches its target."""
