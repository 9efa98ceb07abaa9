from dataclasses import replace

import pytest

from polycube.formats.saves.position import read_position
from polycube.games.play.position import Move, Position, freeform
from polycube.geometry.piece import Placement
from polycube.library.loading import load_puzzle
from polycube.viewer.play.activities.playing import Playing
from polycube.viewer.play.autosave import position_keeper
from polycube.viewer.ui.scene import BAD, GOOD

DOMINOES = load_puzzle("4x4", pieces="domino:8")
NAME = DOMINOES.pieces[0].name


def domino(x, y, up=0):
    return Placement(NAME, ((x, y, 0), (x + 1 - up, y + up, 0)))


@pytest.fixture
def play(sit):
    def start(*pieces, position=None):
        position = position or Position(DOMINOES)
        position = position.apply(Move(put=pieces)) if pieces else position
        sitter = sit(Playing(position, position_keeper("test")))
        return sitter, sitter.activity

    return start


def test_the_ghost_says_whether_it_fits_and_a_misfit_is_not_dropped(play):
    sitter, table = play(domino(0, 0))
    table.pick(NAME)
    table.point((2, 2, 0))
    assert sitter.scene.outlines[0].colour == GOOD
    table.click((0, 0, 0))
    assert sitter.scene.outlines[0].colour == BAD
    assert "overlaps" in sitter.words
    assert table.position.played == (domino(0, 0),)


def test_looking_saves_nothing_and_every_move_is_saved(play, folder):
    sitter, table = play()
    sitter.key("Tab", "r", "Escape")
    assert not list(folder.iterdir())
    sitter.key("Tab", "Return")
    assert read_position(folder / "test.play.json") == table.position
    sitter.key("u")
    assert read_position(folder / "test.play.json").redo().played


def test_moving_a_piece_is_one_step_to_undo_and_putting_it_back_is_none(play):
    sitter, table = play(domino(0, 0))
    assert table.grab((1, 0, 0))
    table.release((3, 2, 0))
    assert table.position.played == (domino(2, 2),)
    table.click((2, 2, 0))
    sitter.key("r", "Escape", "u")
    assert table.position.played == (domino(0, 0),)


def test_a_piece_dragged_off_the_board_goes_to_the_tray(play):
    _, table = play(domino(0, 0))
    table.grab((0, 0, 0))
    table.release(None)
    assert (table.position.played, table.carrying) == ((), False)


def test_the_keys_alone_move_a_piece_a_cell_at_a_time(play):
    sitter, table = play()
    sitter.key("Tab")
    start = table.ghost.cells[0]
    for offset in [(1, 0, 0), (0, 1, 0), (0, 1, 0)]:
        table.step(offset)
    sitter.key("Return")
    assert table.position.played[0].cells[0] == (start[0] + 1, start[1] + 2, 0)
    sitter.key("Delete")
    assert table.position.played == ()


def test_a_placed_piece_of_the_puzzle_cannot_be_lifted(play):
    sitter, table = play(position=Position(replace(DOMINOES, placed=(domino(0, 0),))))
    table.click((0, 0, 0))
    assert "stays where it is" in sitter.words
    assert not table.carrying


def test_a_clicked_cell_offers_each_fit_in_turn_and_the_pointer_leaves_it_be(play):
    sitter, table = play(position=Position(load_puzzle("2x2x2", pieces="domino:4")))
    table.click((0, 0, 0))
    seen = set()
    for _ in range(3):
        table.point((1, 1, 1))
        seen.add(table.ghost.cells[1])
        sitter.key("space")
    assert seen == {(1, 0, 0), (0, 1, 0), (0, 0, 1)}
    assert "Way 1 of 3" in sitter.words
    table.click(table.ghost.cells[1])
    sitter.wait_for("3 ways to finish")


def test_peeling_stops_at_the_bottom_layer_and_at_the_whole_box(play):
    sitter, _ = play(position=Position(load_puzzle("soma")))
    layers = []
    for key in ["Next"] * 3 + ["Prior"] * 3:
        sitter.key(key)
        layers.append(sitter.scene.layer)
    assert layers == [1, 0, 0, 1, None, None]


def test_a_dead_end_is_explained_and_mended(play):
    sitter, table = play(domino(1, 0), domino(0, 1))
    sitter.wait_for("Dead end")
    sitter.key("h")
    sitter.wait_for("Take back")
    sitter.key("h")
    sitter.wait_for("ways to finish")
    assert table.position.played == (domino(1, 0),)


def test_finishing_is_recognised_and_undone_in_one_step(play):
    sitter, table = play(domino(0, 0))
    sitter.key("g")
    sitter.wait_for("Solved! This is solution")
    sitter.key("u")
    assert table.position.played == (domino(0, 0),)


def test_an_answer_about_an_earlier_position_is_dropped(play):
    sitter, table = play(domino(0, 0))
    sitter.key("g", "u")
    sitter.wait_for("36 ways to finish (9 apart")
    assert table.position.played == ()


def test_stepping_through_every_completion(play):
    sitter, table = play(domino(0, 0), domino(0, 1), domino(0, 2), domino(0, 3))
    sitter.key("n")
    seen = set()
    for number in (1, 2, 3, 4, 5, 1):
        sitter.wait_for(f"Way {number} of 5 ")
        seen.add(frozenset(part.cells for part in sitter.scene.parts))
        sitter.key("n")
    assert len(seen) == 5
    assert len(table.position.played) == 4
    sitter.key("Return")
    sitter.wait_for("Solved!")


def test_watching_pauses_at_each_solution_and_changes_nothing(play):
    sitter, table = play(domino(0, 0), domino(0, 1), domino(0, 2), domino(0, 3))
    sitter.key("w", *["plus"] * 7)
    for _ in range(5):
        sitter.wait_for("Solved at step")
        assert len(sitter.scene.parts) == 8
        before = sitter.activity.steps
        sitter.key("space")
        while sitter.activity.steps == before and not sitter.activity.ended:
            sitter.activity.tick(0.02)
    sitter.wait_for("The search is over: 5 solutions")
    sitter.key("Escape")
    assert len(sitter.scene.parts) == len(table.position.played) == 4


def test_freeform_shows_the_enclosed_area_and_a_corner_leaks(play):
    ring = [domino(0, 0), domino(2, 0, 1), domino(1, 2), domino(0, 1, 1)]
    sitter, _ = play(*ring, position=freeform(DOMINOES))
    assert (sitter.scene.status, list(sitter.scene.shading)) == ("Enclosed area: 1", [(1, 1, 0)])
    sitter, _ = play(*ring[:3], domino(-1, 1), position=freeform(DOMINOES))
    assert sitter.scene.status == "Enclosed area: 0"
