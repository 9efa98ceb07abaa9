"""Challenge cards: starting positions that can each be finished in exactly one way."""
