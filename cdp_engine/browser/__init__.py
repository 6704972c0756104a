"""The objects that the library's callers hold: a `Browser` has `Context`s, and each context has `Tab`s and storage."""
