from dataclasses import replace

from polycube.geometry.lattices.base import Lattice, box_cells
from polycube.geometry.piece import Placement
from polycube.inventing.editor import Design, Kind, between
from polycube.library.loading import load_puzzle

BOX = load_puzzle("6x10")


def test_a_blank_design_has_no_puzzle_until_a_cell_is_drawn():
    blank = Design(BOX, blank=True)
    assert blank.puzzle is None
    board = blank.apply({(3, 4, 0): Kind(), (3, 5, 0): Kind(optional=True)}).puzzle.board
    assert (board.cells, board.optional) == (((0, 0, 0), (0, 1, 0)), {(0, 1, 0)})


def test_edits_undo_and_redo_and_idle_ones_leave_no_step():
    design = Design(BOX).apply({(0, 0, 0): None}).apply({(0, 0, 0): None, (1, 0, 0): Kind()})
    assert (len(design.cells), len(design.edits)) == (59, 1)
    assert design.undo().puzzle == BOX
    assert design.undo().redo() == design


def test_a_selection_moves_with_its_kinds_even_onto_itself():
    cells = {(0, 0, 0): Kind(colour=2), (1, 0, 0): Kind(optional=True), (2, 0, 0): Kind()}
    design = Design(BOX, blank=True).apply(cells)
    moved = design.apply(design.moving([(0, 0, 0), (1, 0, 0), (9, 9, 0)], (1, 0, 0)))
    assert moved.cells == {(1, 0, 0): Kind(colour=2), (2, 0, 0): Kind(optional=True)}


def test_a_placed_piece_goes_when_its_cells_do():
    bar = Placement("I", tuple((x, 0, 0) for x in range(5)))
    design = Design(replace(BOX, placed=(bar,)))
    assert design.apply({(9, 5, 0): None}).puzzle.placed == (bar,)
    assert design.apply({(0, 0, 0): None}).puzzle.placed == ()


def test_the_volume_that_the_pieces_cover():
    volumes = [Design(load_puzzle("6x10", pieces=spec)).piece_volume for spec in ("pentominoes", "Y:2-3", "domino:any")]
    assert volumes == [(60, 60), (10, 15), (0, None)]


def test_a_rectangle_of_sticks_has_no_loose_ends():
    assert between((2, 0, 1), (0, 1, 0), Lattice.STICKS) == set(box_cells((2, 1), Lattice.STICKS))
