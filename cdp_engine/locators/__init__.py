"""Locators as data: their model, parser and source code. No I/O."""
