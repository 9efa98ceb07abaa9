"""Saved positions and games."""
