"""The window of `cube view`."""
