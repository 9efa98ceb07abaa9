"""A census: a puzzle's solutions, grouped by their pieces, their empty cells or their families."""
