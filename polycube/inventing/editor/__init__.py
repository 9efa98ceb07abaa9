"""The rules of drawing a puzzle by hand: its board and its pieces."""
