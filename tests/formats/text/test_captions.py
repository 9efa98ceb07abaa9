from itertools import islice

import pytest

import polycube
from polycube.formats.text.drawing import solutions_text


@pytest.mark.parametrize("row, cells", [("O C F", "# # #"), ("OCF", "###")])
def test_a_row_of_small_pieces_under_a_title_is_no_title(tmp_path, row, cells):
    (file := tmp_path / "p.txt").write_text(f"My position\n\n{row}\n{cells}\n{cells}\n\nO C F = O1\n")
    puzzle = polycube.load(file, pieces="polyominoes-1-4:any")
    assert (len(puzzle.placed), polycube.count(puzzle)) == (3, 38)


def test_a_dissection_keeps_a_row_of_single_cubes(tmp_path):
    (file := tmp_path / "p.txt").write_text("My puzzle\n\nabc\nddd\neee\n")
    assert len(polycube.load(file).board.cells) == 9


@pytest.mark.parametrize(
    "board, pieces",
    [
        ("3x3", "polyominoes-1-4:any"),
        ("rhombus-4x7", "tetrahexes"),
        ("tetrahedron-3", "polyominoes-1-3:any"),
        ("triangle-3", "polyiamonds-1-4:any"),
    ],
)
def test_every_solution_reads_back_from_under_its_caption(tmp_path, board, pieces):
    for solution in islice(polycube.solutions(polycube.load(board, pieces=pieces)), 40):
        (file := tmp_path / "s.txt").write_text(solutions_text([solution]), encoding="utf-8")
        placed = polycube.load(file, pieces=pieces).placed
        assert [one.name for one in placed] == [one.name for one in solution.placements]
