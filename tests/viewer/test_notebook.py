import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import pytest

import polycube
from polycube.errors import PuzzleError
from polycube.formats.text.palette import PALETTE, rgb
from polycube.geometry.solution import Solution
from polycube.library.loading import load_puzzle


def texts(value):
    return ElementTree.fromstring(value._repr_svg_()).findall(".//{*}text")


def test_a_solid_is_drawn_from_the_bottom_layer_up_with_y_towards_the_top(packed):
    found = texts(packed({"A": [(0, 0, 0)], "B": [(1, 0, 0)], "C": [(0, 1, 0)], "D": [(0, 0, 1)]}))
    assert [one.text for one in found][1:7] == ["A", "B", "C", "Layer 1, bottom", "D", "Layer 2, top"]
    (ax, ay), (bx, by), (cx, cy) = ((float(one.get("x")), float(one.get("y"))) for one in found[1:4])
    assert bx > ax == cx and cy < ay == by


@pytest.mark.parametrize("name", ["soma", "scott", "digigrams", "y-5x5x5"])
def test_puzzles_boards_and_pieces_draw_themselves(name):
    puzzle = load_puzzle(name)
    assert {piece.name for piece in puzzle.pieces} <= {one.text.split(" ×")[0] for one in texts(puzzle)}
    assert texts(puzzle.pieces[0])[0].text.startswith(puzzle.pieces[0].name)
    for empty in (puzzle.board, Solution(puzzle, ())):
        assert ElementTree.fromstring(empty._repr_svg_()).findall(".//{*}path")


def test_sticks_are_labelled(digits_solution):
    assert sorted(one.text for one in texts(digits_solution) if len(one.text) == 1) == list("0122346678")


def test_names_stay_text(packed):
    found = [one.text for one in texts(packed({"4> & <": [(0, 0, 0)]}, name="<a>\x01"))]
    assert "4> & <" in found and "<a> " in found


def test_drawing_imports_no_opengl():
    code = "import sys, polycube.library.loading as l; l.load_puzzle('soma')._repr_svg_(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pyvista", "vtkmodules", "numba"}.intersection(modules)


def test_to_pyvista_has_a_named_coloured_block_for_each_piece(box_solutions):
    blocks = box_solutions[0].to_pyvista()
    assert blocks.keys() == list("FILNPTUVWXYZ")
    assert tuple(blocks["X"]["colour"][0]) == rgb(PALETTE["X"])
    assert blocks.bounds == pytest.approx((0, 5, 0, 4, 0, 3), abs=0.02)


def test_in_a_notebook_plot_gives_a_page_that_turns(box_solutions):
    shown = box_solutions[0].plot(notebook=True, layout="exploded")._repr_html_()
    assert "<canvas" in ElementTree.fromstring(shown).get("srcdoc")
    with pytest.raises(PuzzleError, match="assembled"):
        box_solutions[0].plot(layout="plate")


def test_a_result_shows_its_counts_and_its_solutions():
    words = [one.text for one in texts(polycube.solve("3x20", show=2))]
    assert words[0] == "3x20: 2 distinct solutions, 8 in all" and "Solution 2" in words
    assert texts(polycube.solve("gardner-mutilated"))[0].text == "gardner-mutilated: no solution"


@pytest.mark.parametrize("name", ["soma", "tetrahexes"])
def test_a_piece_set_shows_every_piece(name):
    pieces = polycube.piece_set(name)
    assert [one.text for one in texts(pieces)] == [piece.name for piece in pieces]
