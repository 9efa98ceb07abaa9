"""Fences with a rectangle inside, outside or both."""
