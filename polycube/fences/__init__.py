"""The fence problems: enclose the largest field with a set of flat pieces."""
