"""Golomb's two-player game."""
