import pytest

from polycube import Board, Piece, Puzzle, PuzzleError
from polycube.formats.puzzle.boxes import cells_of_box, looks_like_box, possible_lattices, tidy_box_name
from polycube.geometry.lattices import CUBES, HEXAGONS, SPHERES, TRIANGLES
from polycube.geometry.symmetry import symmetries


@pytest.mark.parametrize(
    ("name", "lattice", "cells", "symmetric"),
    [
        ("rhombus-4", TRIANGLES, 32, 4),
        ("rhombus-2x3", HEXAGONS, 6, 2),
        ("rhombus-4", SPHERES, 16, 4),
        ("triangle-4", TRIANGLES, 16, 6),
        ("triangle-4", HEXAGONS, 10, 6),
        ("triangle-4", CUBES, 10, 2),
        ("triangle-4", SPHERES, 10, 6),
        ("hexagon-2", TRIANGLES, 24, 12),
        ("hexagon-3", HEXAGONS, 19, 12),
        ("hexagon-3", SPHERES, 19, 12),
        ("pyramid-5", SPHERES, 55, 8),
        ("tetrahedron-4", SPHERES, 20, 24),
        ("3x3x3", SPHERES, 22, 16),
        ("2x2x2", HEXAGONS, 8, 8),
    ],
)
def test_named_boards(name, lattice, cells, symmetric):
    board = Board(cells_of_box(name, lattice), lattice=lattice)
    assert len(board.cells) == cells
    assert len(lattice.components(board.cells)) == 1
    assert len(symmetries(Puzzle(board, [Piece("x", [(0, 0, 0)], lattice=lattice)]))) == symmetric


def test_names_as_people_type_them():
    typed = ["Hexagon 3", "parallelogram 4 × 9", "triangular_pyramid-4", "pyramid5"]
    assert list(map(tidy_box_name, typed)) == ["hexagon-3", "rhombus-4x9", "tetrahedron-4", "pyramid-5"]
    assert possible_lattices("pyramid-5") == (SPHERES,)
    assert not any(map(looks_like_box, ["pyramid", "hexagon-3.toml", "soma-pyramid"]))


@pytest.mark.parametrize(
    ("name", "lattice", "message"),
    [
        ("pyramid-3", HEXAGONS, "not possible with hexagons"),
        ("hexagon-0", HEXAGONS, "at least 1"),
        ("triangle-3x4", TRIANGLES, "length of its side"),
        ("tetrahedron-99999999999", SPHERES, "limit"),
        ("rhombus-99999999999", SPHERES, "limit"),
    ],
)
def test_boards_that_cannot_be(name, lattice, message):
    with pytest.raises(PuzzleError, match=message):
        cells_of_box(name, lattice)


def test_a_label_outlives_its_cell():
    board = Board([(0, 0), (1, 0)], labels={(0, 0): "May", (1, 0): "1"})
    assert board.without([(0, 0)]).labels == {(0, 0, 0): "May", (1, 0, 0): "1"}
    with pytest.raises(PuzzleError, match="cannot label"):
        Board([(0, 0)], labels={(0, 0): "\n"})


def test_a_ball_lies_only_where_its_numbers_have_an_even_sum():
    with pytest.raises(PuzzleError, match="even sum"):
        Board([(0, 0, 0), (1, 0, 0)], lattice="spheres")
