"""Models from other programs, cut into cubes."""
