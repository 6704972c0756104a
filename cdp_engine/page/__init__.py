"""One manager for each concern of a page. `page.py` composes them."""
