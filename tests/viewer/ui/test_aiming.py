import numpy as np

from polycube.library.loading import load_puzzle
from polycube.viewer.ui.board.aiming import cell_in_box, cell_on_pile, cell_on_plane
from polycube.viewer.ui.scene import Ground

DOWN = np.array([0.0, 0.0, -1.0])
COLUMN = [(0, 0, z) for z in range(4)]


def above(x, y):
    return np.array([x, y, 20.0])


def test_sight_ends_at_the_floor_or_at_a_piece():
    eye, piece = above(0.1, 0.1), {(0, 0, 0), (0, 0, 1)}
    assert cell_in_box(eye, DOWN, COLUMN, set(), wants_empty=False) == (0, 0, 0)
    assert cell_in_box(eye, DOWN, COLUMN, piece, wants_empty=False) == (0, 0, 1)
    assert cell_in_box(eye, DOWN, COLUMN, piece, wants_empty=True) == (0, 0, 2)
    assert cell_on_pile(eye, DOWN, piece, wants_empty=True) == (0, 0, 2)
    assert cell_in_box(above(3, 3), DOWN, COLUMN, set(), wants_empty=True) is None


def test_a_dot_chooses_its_cell_even_over_a_piece():
    assert cell_in_box(above(0.5, 0.5), DOWN, COLUMN, {(0, 0, 0)}, wants_empty=False) == (0, 0, 1)


def test_a_wall_hides_the_part_of_the_board_behind_it():
    assert cell_in_box(above(0.1, 0.1), DOWN, [(0, 0, 0), (0, 0, 2)], set(), wants_empty=True) == (0, 0, 2)


def test_the_nearest_stick_is_chosen():
    ground = Ground.of(load_puzzle("5x5", pieces="tetrasticks"))
    points = [(2.5, 3.1), (2.5, 3.9), (2.9, 3.4), (9, 9)]
    assert [cell_on_plane(above(*point), DOWN, ground) for point in points] == [(2, 3, 0), (2, 4, 0), (3, 3, 1), None]
