"""The in-page scripts: ES modules in js/, their bundler, and the typed facade through which Python calls them."""
