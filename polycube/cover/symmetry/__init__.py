"""Searching each class of symmetric solutions only once."""
