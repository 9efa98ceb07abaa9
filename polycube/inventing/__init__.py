"""The editor's rules, and the searches that design puzzles."""
