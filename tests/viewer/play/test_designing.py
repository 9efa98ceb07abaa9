import pytest

from polycube.geometry.symmetry import Sameness
from polycube.inventing.editor import Design
from polycube.library.loading import load_puzzle
from polycube.viewer.design.designing import Designing
from polycube.viewer.play.autosave import design_keeper


@pytest.fixture
def sitter(sit):
    return sit(Designing(Design(load_puzzle("2x2", pieces="domino:2-4"), blank=True), design_keeper("board")))


def drag(sitter, *squares):
    cells = [(x, y, sitter.activity.layer) for x, y in squares]
    sitter.activity.grab(cells[0])
    for cell in cells:
        sitter.activity.point(cell)
    sitter.activity.release(cells[-1])


def test_a_stroke_is_one_edit_and_one_begun_on_a_cell_rubs_out(sitter):
    drag(sitter, (0, 0), (1, 0), (2, 0))
    assert "add 1 cell" in sitter.words
    drag(sitter, (2, 0), (1, 0), (1, 1))
    assert list(sitter.scene.tiles) == [(0, 0, 0)]
    sitter.key("u")
    assert "3 cells" in sitter.words


def test_the_count_and_the_file_follow_the_board(sitter, folder):
    drag(sitter, (4, 4), (5, 4), (6, 4), (6, 5), (5, 5), (4, 5))
    sitter.wait_for("2 solutions (3 with")
    sitter.key("o")
    drag(sitter, (6, 4), (6, 5))
    sitter.wait_for("5 solutions -")
    saved = load_puzzle(folder / "board.toml")
    assert (saved.name, saved.board) == ("board", sitter.activity.design.puzzle.board)
    assert saved.board.optional == {(2, 0, 0), (2, 1, 0)}


def test_a_board_is_played_with_the_symmetry_that_it_was_designed_with(sit):
    designing = Designing(Design(load_puzzle("2x3", pieces="domino:3")), design_keeper("board"), Sameness.NONE)
    sit(designing).key("p")
    assert designing.successor.position.symmetry is Sameness.NONE


def test_a_selection_is_filled_dragged_nudged_and_rubbed_out(sitter):
    sitter.key("m")
    drag(sitter, (1, 1), (0, 0))
    sitter.key("f")
    drag(sitter, (0, 0), (1, 0), (3, 0))
    sitter.activity.step((0, -1, 0))
    assert set(sitter.scene.tiles) == {(3, -1, 0), (4, -1, 0), (3, 0, 0), (4, 0, 0)}
    sitter.key("Delete")
    assert not sitter.scene.tiles


def test_copying_a_layer_makes_a_solid_that_can_be_played(sitter):
    drag(sitter, (0, 0), (1, 0), (1, 1), (0, 1))
    sitter.key("l")
    sitter.wait_for("2 solutions (9 with")
    sitter.key("g")
    sitter.wait_for("Solution 1 of 2")
    sitter.key("Return")
    sitter.wait_for("Solved!")
    sitter.key("d")
    assert "layer 2 of 2" in sitter.words
