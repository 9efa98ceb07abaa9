"""Solutions files, in JSON Lines."""
