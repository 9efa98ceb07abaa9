from polycube.errors import PuzzleError
from polycube.games.golomb.rules import Game, Player
from polycube.library.loading import load_puzzle
from polycube.viewer.play.activities.match import Match

BOARD = load_puzzle("2x3", pieces="domino:any")


def test_two_people_play_to_the_end_and_every_move_is_saved(sit):
    saved = []
    sitter = sit(Match(Game(BOARD), {}, saved.append))
    for seat in (1, 2, 1):
        assert f"Player {seat} to move" in sitter.words
        sitter.activity.cursor = None
        sitter.key("space", "Return")
    assert "Player 1 wins!" in sitter.words
    assert [len(game.moves) for game in saved] == [1, 2, 3]


def test_the_computer_replies_and_undo_takes_back_both_moves(sit):
    game = Game(BOARD, (Player.HUMAN, Player.EASY))
    sitter = sit(Match(game, {1: lambda now, _: now.legal_moves[0]}, lambda _: None))
    sitter.key("Tab", "Return")
    sitter.activity.pick(BOARD.pieces[0].name)
    assert "is thinking" in sitter.words
    assert not sitter.activity.carrying
    sitter.wait_for("Your turn")
    sitter.key("u")
    assert sitter.activity.game == game
    sitter.key("y")
    assert len(sitter.activity.game.moves) == 2


def test_a_failed_save_is_shown_and_play_goes_on(sit):
    def fail(_):
        raise PuzzleError("The disk is full.")

    sitter = sit(Match(Game(BOARD), {}, fail))
    sitter.key("Tab", "Return")
    assert "Player 2 to move" in sitter.words
    assert "Not saved. The disk is full." in sitter.words
