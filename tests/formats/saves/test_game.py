import json

import pytest
from stored import SAMPLES

from polycube.errors import PuzzleError
from polycube.formats.saves.game import read_game, write_game
from polycube.games.golomb.rules import Game, Player
from polycube.geometry.board import Board
from polycube.geometry.piece import Piece
from polycube.geometry.puzzle import Puzzle

SAMPLE = SAMPLES / "game-1.json"


def test_format_1_still_opens():
    game = read_game(SAMPLE)
    assert (game.puzzle.name, game.players, len(game.moves)) == ("5x6", (Player.HUMAN, Player.EASY), 2)
    assert game.moves[0].cells == tuple((2, y, 0) for y in range(5))


def test_everything_survives_a_round_trip(tmp_path):
    piece = Piece('é "4>', ((0, 0, 0), (1, 0, 0)), 0, None, colours=(1, 0))
    board = Board(tuple((x - 7, y, 0) for x in range(3) for y in range(2)), colours={(-7, 0, 0): 1})
    game = Game(Puzzle(board, (piece,), flip=False, colour_pairs={(1, 1)}), (Player.HARD, Player.HUMAN))
    game = game.play(game.legal_moves[3])
    write_game(tmp_path / "game.json", game)
    assert read_game(tmp_path / "game.json") == game


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2}, "Upgrade"),
        ({"kind": "position"}, "cube play"),
        ({"players": ["human", "wizard"]}, "wizard"),
        ({"players": [[], {}]}, "players"),
        ({"moves": None}, "moves"),
        ({"puzzle": 3}, "game.json"),
        ({"moves": [7]}, "move 1"),
        (
            {"moves": [{"name": "I", "cells": [[x, 0] for x in range(5)]}] * 2},
            "move 2: I cannot be played there: no I is left",
        ),
    ],
)
def test_damage_is_named(tmp_path, changes, message):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(json.loads(SAMPLE.read_text()) | changes))
    with pytest.raises(PuzzleError, match=message):
        read_game(path)
