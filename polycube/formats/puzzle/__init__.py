"""Puzzle files, boxes and pieces by name."""
