"""Playing by hand and Golomb's game: rules and searches, with no window."""
