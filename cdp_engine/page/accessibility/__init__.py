"""The accessibility tree of a page: fetching it, updating it incrementally, and adding DOM metadata to it."""
