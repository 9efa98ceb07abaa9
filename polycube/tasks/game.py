"""Opening a position of Golomb's game: a named board, any puzzle, or a save."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from polycube.errors import PuzzleError, option
from polycube.formats.puzzle.boxes import looks_like_box
from polycube.formats.reading import suggestion
from polycube.formats.saves.game import read_game
from polycube.games.golomb.boards import BOARDS
from polycube.games.golomb.rules import Game
from polycube.library import catalogue
from polycube.library.loading import load_puzzle


def is_save(source: str) -> bool:
    return source.lower().endswith(".json")


def open_game(source: str, after: int | None = None, **changes: Any) -> Game:
    """The game as it was `after` that many moves, if given. `changes` are arguments of `load_puzzle`."""
    if is_save(source) and changes:
        raise PuzzleError(f"{source} is a saved game, whose pieces cannot change. Leave out the options about them.")
    game = read_game(Path(source)) if is_save(source) else _new_game(source, changes)
    if after is not None and not 0 <= after <= len(game.moves):
        raise PuzzleError(f"{source} has {len(game.moves)} moves. Give {option('after')} a number up to that.")
    return replace(game, moves=game.moves[:after])


def _new_game(source: str, changes: dict[str, Any]) -> Game:
    if (name := source.lower()) in BOARDS:
        puzzle = load_puzzle("8x8", **changes)
        Game(puzzle)  # refuses pieces of another lattice, before they meet the board
        return Game(replace(puzzle, board=BOARDS[name], name="8x8" if name == "classic" else name))
    if not (Path(source).suffix or looks_like_box(source) or catalogue.find(source)):
        raise PuzzleError(
            f"There is no board named {source!r}.{suggestion(source, [*BOARDS, *catalogue.paths()])} "
            "Give a name from `cube game --boards` or `cube list`, a box such as 7x9, a puzzle file or a .json save."
        )
    return Game(load_puzzle(source, **changes))
