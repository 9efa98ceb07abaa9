"""Whole listings of the classic puzzles, made once for all the tests of a process."""

from functools import cache

from polycube.library.loading import load_puzzle
from polycube.solving.solve import solutions


@cache
def listing(name):
    return tuple(solutions(load_puzzle(name)))
