"""Boards, pieces, puzzles and solutions as SVG diagrams to build from. Needs neither OpenGL nor PyVista."""

from collections.abc import Sequence

from polycube.formats.text.palette import mark_colour, piece_colours, placement_colours
from polycube.geometry.board import Board
from polycube.geometry.lattices.base import Lattice, extent
from polycube.geometry.piece import Piece
from polycube.geometry.puzzle import Puzzle
from polycube.geometry.solution import Solution
from polycube.viewer.diagrams import svg
from polycube.viewer.diagrams.figures import Patch, layer, sketch, stick_figure
from polycube.viewer.diagrams.svg import Figure
from polycube.viewer.model.captions import title_of
from polycube.viewer.model.fonts import shortened
from polycube.viewer.model.gaps import gaps_of

_UNIT = 40
_SMALL_UNIT = 18
_WIDTH = 960
_MOST_PIECES = 200
_EMPTY = "#eef1f6"
_LEGEND = "Each layer is seen from above.  ▲ the piece goes on in the layer above,  ▼ in the layer below."


def solutions_svg(solutions: Sequence[Solution], lettered: bool = True) -> str:
    puzzle = solutions[0].puzzle
    unit = _UNIT if len(solutions) == 1 else _UNIT * 0.7
    figures = [
        svg.column([svg.words(title_of(one), 16, svg.INK, bold=True), _position(one, unit, lettered)], 10)
        for one in solutions
    ]
    notes = [svg.words(puzzle.name)] if solutions[0].number else []
    notes += [svg.words(_LEGEND, 12)] if puzzle.board.normal is None else []
    return svg.document(svg.column([svg.flow(figures, _WIDTH, 32), *notes], 8), puzzle.name)


def puzzle_svg(puzzle: Puzzle) -> str:
    colours = piece_colours(puzzle)
    pieces = [_piece(puzzle, piece, colours[piece.name], _SMALL_UNIT) for piece in puzzle.pieces[:_MOST_PIECES]]
    if more := len(puzzle.pieces) - len(pieces):
        pieces.append(svg.words(f"and {more} more"))
    board = _position(Solution(puzzle, puzzle.placed), _UNIT * 0.75)
    figures = [svg.words(puzzle.name, 16, svg.INK, bold=True), board, svg.flow(pieces, max(board.width, 640), 16)]
    return svg.document(svg.column(figures, 18), puzzle.name)


def board_svg(board: Board) -> str:
    unplayed = Puzzle(board, (Piece("A", board.cells[:1], lattice=board.lattice),))
    return svg.document(_position(Solution(unplayed, ()), _UNIT * 0.75), "Board")


def piece_svg(piece: Piece) -> str:
    alone = Puzzle(Board(piece.cells, lattice=piece.lattice), (piece,))
    return svg.document(_piece(alone, piece, piece_colours(alone)[piece.name], _UNIT * 0.75), piece.name)


def _position(solution: Solution, unit: float, lettered: bool = True) -> Figure:
    """A flat board as it is; a solid one as a sketch, and then layer by layer."""
    board, pieces, empty = solution.puzzle.board, _piece_patches(solution, lettered), _empty_patches(solution)
    unit = max(min(unit, _WIDTH / max(board.size)), 12)
    if board.lattice is Lattice.STICKS:
        return stick_figure([*empty, *pieces], unit * 1.6)
    if board.normal is not None:
        return layer([*empty, *pieces], board.normal, board.cells[0][board.normal], unit)
    levels = sorted({z for _, _, z in board.cells})
    names = {levels[0]: ", bottom", levels[-1]: ", top"}
    layers = [
        svg.column([layer([*empty, *pieces], 2, z, unit), svg.words(f"Layer {z - levels[0] + 1}{names.get(z, '')}")])
        for z in levels
    ]
    unfinished = any(not patch.dashed for patch in empty)
    return svg.flow([sketch(pieces if pieces and not unfinished else [*empty, *pieces], unit * 0.85), *layers], _WIDTH)


def _piece_patches(solution: Solution, lettered: bool) -> list[Patch]:
    return [
        Patch(
            cells,
            colour,
            shortened(name, 6) * lettered,
            gaps=gaps,
            marks={cell: mark_colour(solution.puzzle, mark) for cell, mark in zip(cells, marks, strict=False) if mark},
        )
        for (name, cells, marks), colour, gaps in zip(
            solution.placements, placement_colours(solution), gaps_of(solution), strict=True
        )
    ]


def _empty_patches(solution: Solution) -> list[Patch]:
    board = solution.puzzle.board
    empty = set(board.cells).difference(cell for placement in solution.placements for cell in placement.cells)
    patches = []
    for cells, optional in ((empty - board.optional, False), (empty & board.optional, True)):
        marks = {cell: mark_colour(solution.puzzle, mark) for cell, mark in board.colours.items() if cell in cells}
        if cells:
            colour = "#fbfcfd" if optional else _EMPTY
            patches.append(Patch(sorted(cells), colour, loose=True, dashed=optional, marks=marks))
    return patches


def _piece(puzzle: Puzzle, piece: Piece, colour: str, unit: float) -> Figure:
    (patch,) = _piece_patches(Solution(puzzle, (piece.turned(puzzle.motions[0]),)), lettered=False)
    patches = [patch._replace(colour=colour)]
    if piece.lattice is Lattice.STICKS:
        drawing = stick_figure(patches, unit * 1.6)
    else:
        drawing = layer(patches, 2, 0, unit) if extent(piece.cells)[2] == 1 else sketch(patches, unit)
    return svg.column([drawing, svg.words(shortened(piece.name, 24) + _copies(piece), 12, svg.INK)], 3)


def _copies(piece: Piece) -> str:
    if piece.most is None:
        return f" × {piece.least} or more" if piece.least else " × any"
    if piece.least != piece.most:
        return f" × {piece.least}-{piece.most}"
    return "" if piece.most == 1 else f" × {piece.most}"
