"""Finding a puzzle by what a user calls it."""
