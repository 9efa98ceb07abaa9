"""Fences that are free inside and outside."""
