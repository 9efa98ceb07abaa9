"""A piece that must be used, but that walls in a cell wherever it lies."""

from collections.abc import Generator
from itertools import compress

from polycube.solving.impossibility.proof import Proof
from polycube.solving.impossibility.remainder import Remainder
from polycube.solving.impossibility.weighting import Coverer


def by_enclosure(left: Remainder, coverers: list[Coverer]) -> Generator[int, None, Proof | None]:
    """Yields the cost of each step. One place that walls in nothing clears a piece, and that is usually the first."""
    lattice, cells = left.puzzle.lattice, left.puzzle.board.cells
    if any(supply.size == 1 or len(lattice.components(supply.piece.cells)) > 1 for supply in left.supplies):
        return None
    open_cells = set(compress(cells, left.cells.open))
    for coverer in coverers:
        if coverer.name is None or not coverer.least:
            continue
        for row in coverer.rows:
            covered = {cells[index] for index in row.tolist()}
            beside = {near for cell in covered for near in lattice.neighbours(cell)} & open_cells
            to_fill = beside - covered - left.puzzle.board.optional
            yield 10 * len(row)
            if not any(open_cells.intersection(lattice.neighbours(cell)) <= covered for cell in to_fill):
                break
        else:
            return Proof(f"Wherever it lies, piece {coverer.name} shuts in a {lattice.unit} that no piece can fill.")
    return None
