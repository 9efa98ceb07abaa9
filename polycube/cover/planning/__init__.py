"""Choosing how to search a problem."""
