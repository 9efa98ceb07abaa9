"""Variable cells in a piece. They are not material, yet in BurrTools they must stay within the result's bounds."""

from collections import Counter, defaultdict

from polycube.formats.burrtools.voxels import Voxels
from polycube.geometry.lattices.base import shift
from polycube.geometry.piece import Piece
from polycube.geometry.placements import placements
from polycube.geometry.puzzle import Puzzle


def change_the_count(piece: Piece, drawing: Voxels, puzzle: Puzzle) -> bool:
    """Do they bar one of the piece's places, or let it lie there in two ways that BurrTools tells apart?"""
    lattice = puzzle.lattice
    # Colour 1 marks the variable cells, and the piece's own colours move up to make room.
    marks = tuple(1 if cell in drawing.variable else colour + 2 for cell, colour in drawing.cells.items())
    whole = Piece(piece.name, tuple(drawing.cells), lattice=lattice, colours=marks)
    ways = defaultdict(list)
    for _, cells, colours in whole.orientations(lattice.motions):
        material = {cell: colour - 2 for cell, colour in zip(cells, colours, strict=True) if colour != 1}
        x, y, z = min(material)
        look = tuple(lattice.to_origin(list(material))), tuple(material.values()) if piece.colours else ()
        ways[look].append(shift(cells, (-x, -y, -z)))
    spans = [range(min(values), max(values) + 1) for values in zip(*puzzle.board.cells, strict=True)]
    fitting = Counter(
        sum(
            all(value in span for cell in shift(way, cells[0]) for value, span in zip(cell, spans, strict=True))
            for way in ways[tuple(lattice.to_origin(cells)), colours]
        )
        for _, cells, colours in placements(puzzle, piece)
    )
    return bool(fitting.keys() - {1})
