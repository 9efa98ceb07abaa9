"""A window with its input and controls."""
