"""Proofs that a puzzle has no solution."""
