"""Sizes past which input is refused, well above those of real puzzles."""

MAX_CELLS = 100_000
MAX_PIECES = 10_000
MAX_COORDINATE = 100_000
MAX_PLACEMENTS = 2_000_000
MAX_PLACED_CELLS = 40_000_000  # summed over all placements

# What is worked out for a board of up to this many cells is kept for the next puzzle that has that board.
SMALL_BOARD = 2_000
