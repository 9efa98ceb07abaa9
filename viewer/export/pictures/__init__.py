"""Rendered stills and animations."""
