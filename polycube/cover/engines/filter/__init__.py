"""The filter engine: Algorithm X on lists of bit masks."""
