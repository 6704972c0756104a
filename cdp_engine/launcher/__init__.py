"""Obtaining a browser: finding, installing and launching one, attaching to a running one, or using a Selenium Grid."""
