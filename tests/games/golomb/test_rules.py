from collections import Counter
from dataclasses import replace

import pytest

from polycube.errors import PuzzleError
from polycube.games.golomb.boards import BOARDS
from polycube.games.golomb.rules import Game, Player, distinct_moves
from polycube.geometry.piece import Placement
from polycube.library.loading import load_puzzle


def row(name, y, xs=range(5)):
    return Placement.of(name, [(x, y, 0) for x in xs])


def test_the_openings_of_8x8_and_their_replies():
    game = Game(load_puzzle("8x8"))
    distinct = distinct_moves(game)
    replies = Counter(len(game.play(move).legal_moves) for move in distinct)
    assert (len(game.legal_moves), len(distinct)) == (2308, 296)
    assert (min(replies), max(replies), replies[1197]) == (1181, 1974, 1)


def test_mirror_images_are_alike_only_if_the_whole_game_has_them():
    def distinct(pieces, no_flip):
        return len(distinct_moves(Game(load_puzzle("3x3", pieces=pieces, no_flip=no_flip))))

    assert (distinct("V3", False), distinct("V3", True)) == (3, 3)
    assert (distinct("V3,L4", False), distinct("V3,L4", True)) == (3 + 2, 4 + 2)


def test_the_last_to_place_wins():
    game = Game(load_puzzle("2x5", pieces="I:2"))
    assert (game.turn, game.winner, game.spare) == (0, None, {"I": 2})
    game = game.play(row("I", 0))
    assert (game.turn, game.winner, game.spare) == (1, None, {"I": 1})
    game = game.play(row("I", 1))
    assert (game.over, game.winner, game.spare) == (True, 1, {})


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (row("Q", 1), "no such piece"),
        (row("I", 1), "no I is left"),
        (row("L", 8), "sticks out"),
        (row("L", 0), "overlap"),
        (row("L", 1), "not that piece"),
        (row("L", 1, ()), "not that piece"),
    ],
)
def test_illegal_moves_say_why(move, reason):
    with pytest.raises(PuzzleError, match=reason):
        Game(load_puzzle("8x8")).play(row("I", 0)).play(move)


def test_pieces_placed_beforehand_are_nobodys_move():
    game = Game(replace(load_puzzle("5x5"), placed=(row("I", 2),)))
    assert game.turn == 0 and {move.name for move in game.legal_moves} == set("LNPUY")


def test_undo_goes_back_to_a_persons_turn():
    games = [Game(load_puzzle("5x5", pieces="I:any"), (Player.HARD, Player.HUMAN))]
    for y in range(4):
        games.append(games[-1].play(row("I", y)))
    assert [len(game.undo().moves) for game in games] == [0, 1, 1, 1, 3]


def test_the_named_boards_differ_and_take_every_piece():
    assert len({tuple(board.lattice.to_origin(board.cells)) for board in BOARDS.values()}) == len(BOARDS) >= 16
    for board in BOARDS.values():
        assert len({move.name for move in Game(replace(load_puzzle("8x8"), board=board)).legal_moves}) == 12


@pytest.mark.parametrize(
    ("board", "pieces", "message"),
    [("5x5", "tetrasticks", "sticks"), ("60x60", None, "limit is 2,500"), ("13x13x13", None, "200,000 moves")],
)
def test_limits(board, pieces, message):
    with pytest.raises(PuzzleError, match=message):
        distinct_moves(Game(load_puzzle(board, pieces=pieces)))
