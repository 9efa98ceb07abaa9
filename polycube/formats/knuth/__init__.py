"""Exact cover problems in the text format of Knuth's programs."""
