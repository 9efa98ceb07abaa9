"""The puzzles that come with polycube."""

from polycube.library.catalogue import Entry, search


def catalogue(word: str = "") -> list[Entry]:
    """What `cube list WORD` shows. `load(entry.name)` gives the puzzle.

    An entry has `name`, `about`, the known counts `distinct` and `total`, and their `basis` and `source`.
    """
    return search(word)
