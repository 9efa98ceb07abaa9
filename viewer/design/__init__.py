"""The window in which boards and pieces are drawn."""
