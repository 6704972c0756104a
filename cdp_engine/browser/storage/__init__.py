"""Cookies, web storage, and both together in Playwright's storage state format."""
