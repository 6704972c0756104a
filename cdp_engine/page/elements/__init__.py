"""From a target to an element, and from an element to a locator."""
